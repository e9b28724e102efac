export { parseTestReport } from "./reports/parse.ts";
export { failedTests, type TestReport, type TestResult, type TestStatus, testId } from "./reports/report.ts";
