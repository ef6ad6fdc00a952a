//! `mudhost replay` and `mudhost rehearse`.

use std::{
    fs,
    io::{self, IsTerminal, Write},
    path::{self, Path, PathBuf},
    time::{Duration, Instant},
};

use clap::Args;
use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder, state};
use mudhost_replay::{ReplayRequest, Report, replay_in_child};

use crate::{
    Result,
    cli::Settings,
    files::{self, cannot},
    output::say,
};

/// How often progress is shown where it cannot be shown in place.
const LOG_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Args)]
pub struct Arguments {
    /// Confirm that it gives the same state and output, or name the pack that does not
    #[arg(long, group = "errand", conflicts_with = "new_packs")]
    verify: bool,
    /// Show one player's play as they saw it
    #[arg(long, group = "errand", value_name = "NAME")]
    player: Option<String>,
    /// Run it with the packs that are in the folder, not with those that ran it
    #[arg(long)]
    new_packs: bool,
    /// Stop just after this tick
    #[arg(long, group = "errand", requires = "into", conflicts_with = "new_packs")]
    tick: Option<u64>,
    /// Write that moment to this new game folder
    #[arg(long, requires = "tick", value_name = "DIR")]
    into: Option<PathBuf>,
    /// Write a fault to a file that the test kit can run
    #[arg(long, group = "errand", value_name = "FILE", conflicts_with = "new_packs")]
    save_fault: Option<PathBuf>,
    /// Which fault, by its number in the list [default: the latest]
    #[arg(long, requires = "save_fault", value_name = "NUMBER")]
    fault: Option<usize>,
    /// Show and write what packs mark as private too, such as mail and tells
    #[arg(long)]
    private: bool,
}

pub fn replay(folder: &Folder, arguments: Arguments) -> Result<()> {
    let (config, private) = (Config::load(folder, &[])?, arguments.private);
    let request = match arguments {
        Arguments { verify: true, .. } => ReplayRequest::Verify,
        Arguments { player: Some(player), new_packs, .. } => {
            ReplayRequest::Transcript { player, with_folder_packs: new_packs }
        }
        Arguments { new_packs: true, .. } => ReplayRequest::FolderPacks,
        Arguments { tick: Some(tick), into: Some(into), .. } => {
            return write_moment(folder, &config, tick, &into, private);
        }
        Arguments { save_fault: Some(file), fault, .. } => {
            ReplayRequest::SaveFault { number: fault, file: path::absolute(file)? }
        }
        _ => ReplayRequest::Outline,
    };
    run(folder, &config, request, private, "Replaying")
}

pub fn rehearse(
    folder: &Folder,
    libraries: &[PathBuf],
    private: bool,
    settings: &Settings,
) -> Result<()> {
    let found = libraries.iter().map(|path| path.canonicalize().map_err(cannot("read", path)));
    let libraries = found.collect::<std::result::Result<_, _>>()?;
    run(
        folder,
        &settings.load(folder)?,
        ReplayRequest::Rehearse { libraries },
        private,
        "Rehearsing",
    )
}

fn write_moment(
    folder: &Folder,
    config: &Config,
    tick: u64,
    into: &Path,
    private: bool,
) -> Result<()> {
    if files::exists(into) {
        return Err(format!("{} exists; name a new folder", into.display()).into());
    }
    fs::create_dir_all(into).map_err(cannot("make", into))?;
    let write = || -> Result<()> {
        let copy = Folder::new(into.canonicalize()?);
        state::prepare(&copy)?;
        Accounts::open(&copy)?.copy_without_passwords(folder)?;
        run(
            folder,
            config,
            ReplayRequest::Moment { tick, into: copy.root().into() },
            private,
            "Replaying",
        )
    };
    write().inspect_err(|_| _ = fs::remove_dir_all(into))?;
    say("Its accounts have no passwords; `mudhost account password NAME` there gives one.");
    Ok(())
}

fn run(
    folder: &Folder,
    config: &Config,
    request: ReplayRequest,
    private: bool,
    doing: &str,
) -> Result<()> {
    let report = run_in_child(folder, config, request, private, doing)?;
    if !report.text.is_empty() {
        say(report.text);
    }
    report.failure.map_or(Ok(()), |why| Err(why.into()))
}

/// Shows its progress on standard error.
pub fn run_in_child(
    folder: &Folder,
    config: &Config,
    request: ReplayRequest,
    private: bool,
    doing: &str,
) -> Result<Report> {
    let (is_terminal, mut shown_at) = (io::stderr().is_terminal(), Instant::now());
    let show = |percent| {
        if is_terminal {
            let _ = write!(io::stderr(), "\r{doing}: {percent}%");
        } else if shown_at.elapsed() >= LOG_INTERVAL {
            shown_at = Instant::now();
            let _ = writeln!(io::stderr(), "{doing}: {percent}%");
        }
    };
    let report = replay_in_child(folder, config, request, private, show);
    if is_terminal {
        let _ = write!(io::stderr(), "\r\x1b[K");
    }
    Ok(report?)
}
