import type { Project } from "./project.ts";

const lists = (...names: string[]) => `cmake_minimum_required(VERSION 3.20)
project(numbers C)
option(NUMBERS_BUILD_TESTS "Build the tests" OFF)

add_library(numbers ${names.map((name) => `src/${name}.c`).join(" ")})
target_include_directories(numbers PUBLIC include)

if(NUMBERS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
`;
const testLists = (...names: string[]) => `foreach(name ${names.join(" ")})
  add_executable(test_\${name} \${name}.c)
  target_link_libraries(test_\${name} numbers)
  add_test(NAME \${name} COMMAND test_\${name})
endforeach()
`;
const testOf = (wrong: string) => `#include "numbers.h"\n\nint main(void) { return ${wrong}; }\n`;
const gcd = (last: string) => `int gcd(int a, int b) { return b ? gcd(b, a % b) : ${last}; }\n`;

/** The person's build folder names their checkout, a task adds to the build's own files, and the agent builds elsewhere. */
export const cmake: Project = {
  needs: ["cmake", "ctest", "make", "cc"],
  files: {
    ".gitignore": "/build/\n",
    "CMakeLists.txt": lists("gcd"),
    "include/numbers.h": "int gcd(int a, int b);\n",
    "src/gcd.c": gcd("a"),
    "tests/CMakeLists.txt": testLists("gcd"),
    "tests/gcd.c": testOf("gcd(12, 18) != 6"),
  },
  prepare: "cmake -S . -B build -DNUMBERS_BUILD_TESTS=ON && cmake --build build",
  tasks: `
  - id: sign
    title: A greatest common divisor is never negative
    touches: [src/gcd.c]
    tests: [tests/gcd.c]
    check: make -s -C build && ctest --test-dir build -R gcd
    control: regression
  - id: lcm
    title: Add the least common multiple
    after: [sign]
    touches: [src/lcm.c, include/numbers.h, CMakeLists.txt]
    tests: [tests/lcm.c, tests/CMakeLists.txt]
    check: cmake --build build && ctest --test-dir build --output-on-failure -R lcm
    control: discrimination
`,
  work: {
    sign: {
      files: {
        "src/gcd.c": gcd("a < 0 ? -a : a"),
        "tests/gcd.c": testOf("gcd(12, 18) != 6 || gcd(-4, 0) != 4"),
      },
      runs: "cc -Iinclude src/gcd.c tests/gcd.c && ./a.out",
    },
    lcm: {
      files: {
        "CMakeLists.txt": lists("gcd", "lcm"),
        "include/numbers.h": "int gcd(int a, int b);\nint lcm(int a, int b);\n",
        "src/lcm.c": '#include "numbers.h"\n\nint lcm(int a, int b) { return a / gcd(a, b) * b; }\n',
        "tests/CMakeLists.txt": testLists("gcd", "lcm"),
        "tests/lcm.c": testOf("lcm(4, 6) != 12"),
      },
      runs: "cmake -S . -B out -DNUMBERS_BUILD_TESTS=ON && cmake --build out && ctest --test-dir out",
    },
  },
};
