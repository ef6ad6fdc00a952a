//! `mudhost nodes`, `schema` and `types`: what this game's packs offer to designers and authors.

use mudhost_config::{Config, Folder};
use mudhost_engine::CheckReport;
use mudhost_trees::PortEntry;

use crate::output::say;

pub fn nodes(folder: &Folder, json: bool) -> Result<(), String> {
    let report = load(folder)?;
    if json {
        say(serde_json::to_string_pretty(&report.nodes).map_err(|error| error.to_string())?);
        return check_whole(&report);
    }
    for node in &report.nodes {
        say(format!("{} ({}): {}", node.name, node.pack, node.doc));
        for (direction, ports) in [("in ", &node.inputs), ("out", &node.outputs)] {
            for PortEntry { name, ty, required, doc } in ports {
                let optional =
                    if *required || direction == "out" { "" } else { ", may be left out" };
                say(format!("    {direction} {name} ({ty}{optional}) {doc}").trim_end());
            }
        }
    }
    check_whole(&report)
}

pub fn schema(folder: &Folder) -> Result<(), String> {
    let report = load(folder)?;
    say(format!("{:#}", report.schema));
    check_whole(&report)
}

pub fn types(folder: &Folder) -> Result<(), String> {
    let report = load(folder)?;
    say(report.definitions.trim_end());
    check_whole(&report)
}

fn load(folder: &Folder) -> Result<CheckReport, String> {
    Ok(mudhost_engine::check(folder, &Config::load(folder, &[])?))
}

/// Comes after the printing, since a designer needs that most while the data has a mistake.
fn check_whole(report: &CheckReport) -> Result<(), String> {
    if report.errors.is_empty() {
        return Ok(());
    }
    Err("what a pack with errors provides is left out; `mudhost check` lists them".into())
}
