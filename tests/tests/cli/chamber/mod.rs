//! The SEA Challenge. The engine's own tables are in `sim-core/tests/chamber`.

mod board;
mod logs;
mod official;
mod own_world;
mod plausibility;
mod recorded_run;
mod rule_sheets;

use serde_json::Value;

const LOGS: &str = "public/examples/sea-state-logs.zip";

/// Those of the first episode that the robot did not achieve, as `name: status`.
fn unearned(report: &Value) -> Vec<String> {
    let milestones = report["episodes"][0]["details"]["milestones"].as_array().unwrap().iter();
    let text = |it: &Value| {
        format!("{}: {}", it["name"].as_str().unwrap(), it["status"].as_str().unwrap())
    };
    milestones.filter(|it| it["status"] != "robot_achieved").map(text).collect()
}

fn checks_at(report: &Value, level: &str) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter().filter(|it| it["level"] == level);
    let mut checks: Vec<_> = findings.map(|it| it["check"].as_str().unwrap().to_owned()).collect();
    checks.sort();
    checks.dedup();
    checks
}
