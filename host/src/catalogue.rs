//! `mudhost nodes` and `mudhost schema`: what this game's packs offer to designers.

use mudhost_config::{Config, Folder};
use mudhost_engine::{CheckReport, PortEntry};

use crate::output::{complain, say};

pub fn nodes(folder: &Folder, json: bool) -> Result<(), String> {
    let nodes = load(folder)?.nodes;
    if json {
        say(serde_json::to_string_pretty(&nodes).map_err(|error| error.to_string())?);
        return Ok(());
    }
    for node in nodes {
        say(format!("{} ({}): {}", node.name, node.pack, node.doc));
        for (direction, ports) in [("in ", &node.inputs), ("out", &node.outputs)] {
            for PortEntry { name, ty, required, doc } in ports {
                let optional =
                    if *required || direction == "out" { "" } else { ", may be left out" };
                say(format!("    {direction} {name} ({ty}{optional}) {doc}").trim_end());
            }
        }
    }
    Ok(())
}

pub fn schema(folder: &Folder) -> Result<(), String> {
    say(format!("{:#}", load(folder)?.schema));
    Ok(())
}

/// A designer needs these most while the data has a mistake, so one does not stop them.
fn load(folder: &Folder) -> Result<CheckReport, String> {
    let report = mudhost_engine::check(folder, &Config::load(folder, &[])?);
    if !report.errors.is_empty() {
        complain("what a pack with errors provides is left out; `mudhost check` lists them");
    }
    Ok(report)
}
