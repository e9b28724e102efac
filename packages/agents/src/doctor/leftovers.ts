import { diskUsageText, findLeftovers, type PlanLeftovers } from "@dwp/runner/internal";
import { countOf } from "@dwp/wire";
import type { Installation } from "../setup/launcher.ts";
import { type Diagnosis, ok, warning } from "./diagnosis.ts";

/** Workspaces lie outside the repository, where nobody would come across them. */
export async function leftoverDiagnoses(installation: Installation): Promise<Diagnosis[]> {
  return (await findLeftovers(installation)).map((found) => {
    const { standing, leftovers } = found;
    const takesRoom = standing !== "in_use" && leftovers.some(({ kind }) => kind === "workspace");
    const detail = describe(found);
    return takesRoom ? warning("left over", detail, "dwp plans clean") : ok("left over", detail);
  });
}

function describe({ shelf, leftovers }: PlanLeftovers): string {
  const [workspaces = [], aside = [], refs = []] = ["workspace", "aside", "ref"].map((wanted) =>
    leftovers.filter(({ kind }) => kind === wanted),
  );
  const parts = [
    refs.length > 0 && countOf(refs.length, "ref"),
    workspaces.length > 0 && `${countOf(workspaces.length, "workspace")} of ${diskUsageText(workspaces)}`,
    aside.length > 0 && `${diskUsageText(aside)} of files that were set aside`,
  ];
  const where = refs.length < leftovers.length ? `, in ${shelf.dir}` : "";
  return `${shelf.plan}: ${parts.filter(Boolean).join(", ")}${where}`;
}
