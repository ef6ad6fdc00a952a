//! The `mudhost` command.

mod account;
mod archive;
mod backup;
mod build;
mod catalogue;
mod check;
mod cli;
mod control;
mod deploy;
mod dev;
mod export;
mod files;
mod import;
mod logging;
mod manifest;
mod messages;
mod new;
mod output;
mod pack;
mod replay;
mod run;
mod stock;
mod test;
mod whole_release;
mod workspace;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use mudhost_config::Folder;

use crate::cli::{Cli, Command};

/// An error is shown as one line, so it must say what to do.
type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let cli = Cli::parse();
    // A game that has run and stopped cleanly has not failed for want of its greeting.
    let is_game = matches!(cli.command, Command::Run(_) | Command::Dev(_));
    let outcome = dispatch(cli).and_then(|code| match output::check_written() {
        Err(error) if !is_game => Err(error.into()),
        _ => Ok(code),
    });
    outcome.unwrap_or_else(|error| {
        output::complain(error);
        ExitCode::FAILURE
    })
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    let root = cli.dir.canonicalize().ok().filter(|root| root.is_dir());
    let folder = Folder::new(root.ok_or_else(|| {
        format!("{} is not a folder; give the game's folder with --dir", cli.dir.display())
    })?);
    if matches!(
        cli.command,
        Command::Build { .. } | Command::Dev(_) | Command::New { data: false, script: false, .. }
    ) && !mudhost_gateway::is_taking_over()
    {
        stock::supply(folder.root())?;
    }
    match cli.command {
        Command::Run(settings) => run::run(&folder, &settings)?,
        Command::Dev(settings) => dev::dev(&folder, &settings)?,
        Command::Init { target, bare, no_build } => {
            let from = cli.dir.strip_prefix(".").unwrap_or(&cli.dir);
            stock::init(&from.join(target), bare, !no_build)?;
        }
        Command::Upgrade { add, no_build } => stock::upgrade(&folder, &add, !no_build)?,
        Command::New { name, data: true, .. } => new::new(&folder, &name, new::Sort::Data)?,
        Command::New { name, script: true, .. } => new::new(&folder, &name, new::Sort::Script)?,
        Command::New { name, .. } => new::new(&folder, &name, new::Sort::Crate)?,
        Command::Test { names } => return test::test(&folder, &names),
        Command::Pack(command) => pack::run(&folder, command)?,
        Command::Completions { shell } => {
            // Straight to a closed pipe, it would panic.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "mudhost", &mut script);
            output::say(String::from_utf8(script)?.trim_end());
        }
        Command::Build { names } => build::build(&folder, &names)?,
        Command::Deploy(arguments) => deploy::deploy(&folder, &arguments)?,
        Command::Nodes { json } => catalogue::nodes(&folder, json)?,
        Command::Messages { words, settings } => {
            messages::messages(&folder, &settings.load(&folder)?, &words)?
        }
        Command::Schema => catalogue::schema(&folder)?,
        Command::Types => catalogue::types(&folder)?,
        Command::Check(settings) => return Ok(check::check(&folder, &settings.load(&folder)?)),
        Command::Status { json } => control::status(&folder, json)?,
        Command::Ctl { line } => return control::ctl(&folder, &line.join(" ")),
        Command::Export { dry_run } => export::export(&folder, dry_run)?,
        Command::Import(command) => import::import(&folder, command)?,
        Command::Account(command) => account::run(&folder, command)?,
        Command::Backup { file, force } => backup::backup(&folder, &file, force)?,
        Command::Restore { file, force, state_only } => {
            backup::restore(&folder, &file, force, state_only)?
        }
        Command::Replay(arguments) => replay::replay(&folder, arguments)?,
        Command::Rehearse { libraries, private, settings } => {
            replay::rehearse(&folder, &libraries, private, &settings)?
        }
        Command::ReplayChild { parent } => {
            return Ok(mudhost_replay::replay_for_parent(&folder, parent));
        }
        Command::WorldHost => {
            return Ok(mudhost_engine::serve(
                folder,
                logging::init,
                mudhost_replay::rehearse_in_child,
            ));
        }
        Command::TlsRelay => mudhost_gateway::run_tls_relay()?,
        Command::Probe { library, parent } => {
            return Ok(mudhost_native::probe::probe(&library, parent));
        }
    }
    Ok(ExitCode::SUCCESS)
}
