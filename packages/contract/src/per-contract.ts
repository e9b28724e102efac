import type { Contract } from "./shape.ts";

/** Works something out once for each contract. A lead asks at every step, and a contract may have thousands of tasks. */
export function perContract<T extends object>(derive: (contract: Contract) => T): (contract: Contract) => T {
  const known = new WeakMap<Contract, T>();
  return (contract) => {
    const value = known.get(contract) ?? derive(contract);
    known.set(contract, value);
    return value;
  };
}
