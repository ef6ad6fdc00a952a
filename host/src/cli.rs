//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand, ValueHint,
    builder::{PossibleValuesParser, TypedValueParser},
};
use mudhost_accounts::role_named;
use mudhost_config::{Config, Flag, Folder};
use mudhost_wire::Role;

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    /// The game's folder
    #[arg(short = 'C', long, global = true, default_value = ".", value_name = "DIR")]
    pub dir: PathBuf,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Make a game folder with the stock packs, and build them
    Init {
        /// A new or empty folder
        #[arg(value_name = "DIR")]
        target: PathBuf,
        /// Start with only stdlib and one empty room, for a game of any genre
        #[arg(long)]
        bare: bool,
        /// Only write the files
        #[arg(long)]
        no_build: bool,
    },
    /// Bring the stock packs, the API and the docs up to this binary's, keeping your edits
    Upgrade {
        /// Also bring a stock pack that the game lacks, with those that it needs; may be repeated
        #[arg(long, value_name = "PACK")]
        add: Vec<String>,
        /// Only write the files
        #[arg(long)]
        no_build: bool,
    },
    /// Make a pack in packs/NAME, with a command, a component, a data file and a test
    New {
        /// Lower-case letters, digits and hyphens
        name: String,
        /// Make a pack of data files alone, which needs no Rust
        #[arg(long)]
        data: bool,
        /// Make a pack in Luau, which needs no Rust
        #[arg(long, conflicts_with = "data")]
        script: bool,
    },
    /// Run packs' tests that are written in Luau, each on a game of its own
    Test {
        /// The packs to test [default: all]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Run the game in the foreground, until Ctrl-C or SIGTERM
    Run(Settings),
    /// Run the game, and rebuild its packs whenever their sources are saved
    Dev(Settings),
    /// Build the crates in packs/ and install their libraries
    ///
    /// If the game is running, this waits until each new build is live or refused.
    Build {
        /// The packs to build [default: all]
        #[arg(value_name = "NAME")]
        names: Vec<String>,
    },
    /// Put a whole release live in one transaction, or change nothing
    ///
    /// It builds the source, checks it against the saved world, rehearses it on recent play and
    /// prints a plan. Then it swaps in the code, manifests, data and assets together, and
    /// writes them to this folder. The game may be running or stopped.
    Deploy(DeployArguments),
    /// Validate config, manifests, libraries and data, without running the game
    Check(Settings),
    /// List the nodes that execution trees can use, with their ports
    Nodes {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print the messages that players read, in the game's language, to find one to reword
    #[command(override_usage = "mudhost messages [OPTIONS] [PACK] [WORDS]...")]
    Messages {
        /// Only those of a pack, `host` or `web`; and only those whose id or text has all the words
        words: Vec<String>,
        #[command(flatten)]
        settings: Settings,
    },
    /// Print a JSON Schema of this game's data files, for editors
    Schema,
    /// Print type definitions of the scripts' API and this game's packs, for luau-lsp
    Types,
    /// Show the running game's addresses, players and packs
    ///
    /// Fails until the game accepts players.
    Status {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Run one line in the running game, as an admin
    Ctl {
        /// The line, such as '@packs'
        #[arg(required = true)]
        line: Vec<String>,
    },
    /// Write what builders have changed in the game to the packs' data files
    Export {
        /// Only list what would be written
        #[arg(long)]
        dry_run: bool,
    },
    /// Make a data pack from another server's world
    #[command(subcommand)]
    Import(ImportCommand),
    /// Create, list and change accounts, whether or not the game is running
    #[command(subcommand)]
    Account(AccountCommand),
    /// Write the world, accounts, builds, data and config to one file, even while the game runs
    Backup {
        /// The file to write, a gzipped tar
        file: PathBuf,
        /// Replace the file if it exists
        #[arg(long)]
        force: bool,
    },
    /// Check a backup, and put it in the game's folder; the game must not be running
    Restore {
        file: PathBuf,
        /// Move the files that are in the way to state/replaced-TIME
        #[arg(long)]
        force: bool,
        /// Leave mudhost.toml, manifests/ and packs/ as they are
        #[arg(long)]
        state_only: bool,
    },
    /// Run recorded play again, beside the game and without touching it
    ///
    /// With no option, this says what the journal holds and lists its faults.
    Replay(crate::replay::Arguments),
    /// Try a build on a copy of the world and on the latest play; fails if it faults
    Rehearse {
        /// A pack's library, or its folder of scripts; name several that must change together
        #[arg(required = true, value_name = "BUILD")]
        libraries: Vec<PathBuf>,
        /// Show what packs mark as private too, such as mail and tells
        #[arg(long)]
        private: bool,
        #[command(flatten)]
        settings: Settings,
    },
    /// The child process of `replay` and `rehearse`, which loads the packs
    #[command(hide = true)]
    ReplayChild {
        #[arg(long)]
        parent: u32,
    },
    /// Bundle, add and remove packs, and show how they relate
    #[command(subcommand)]
    Pack(PackCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// The child process of `run`, which holds the world
    #[command(hide = true)]
    WorldHost,
    /// The child of `run` in which TLS ends
    #[command(hide = true)]
    TlsRelay,
    /// Tries out a library in a process of its own
    #[command(hide = true)]
    Probe {
        #[arg(long)]
        parent: u32,
        library: PathBuf,
    },
}

#[derive(Subcommand)]
pub enum ImportCommand {
    /// Convert a CircleMUD, tbaMUD or DikuMUD game
    Circle(ImportArguments),
    /// Convert the areas of ROM 2.4 or Merc
    Rom(ImportArguments),
    #[command(external_subcommand)]
    Other(Vec<String>),
}

#[derive(Args)]
pub struct ImportArguments {
    /// The old game's folder, or its lib, lib/world or area folder
    #[arg(value_name = "SRC")]
    pub source: PathBuf,
    /// The pack: lower-case letters, digits and hyphens
    #[arg(long)]
    pub name: String,
    /// The room in which visitors arrive [default: 3001, or the first that an exit leads to]
    #[arg(long, value_name = "VNUM")]
    pub start: Option<u32>,
    /// Rewrite a pack that was imported before, under the same keys
    #[arg(long)]
    pub replace: bool,
    /// Replace even files that have been edited, and keep those in replaced/
    #[arg(long, requires = "replace")]
    pub force: bool,
    /// Turn on the packs that it needs, and compile nothing
    #[arg(long)]
    pub no_build: bool,
    /// That of the old files, such as koi8-r [default: UTF-8, or else Windows-1252]
    #[arg(long, value_name = "NAME")]
    pub encoding: Option<mudhost_circle::Encoding>,
    /// The characters that begin colour codes, such as '&', or '' for none [default: as found]
    #[arg(long, value_name = "MARKS")]
    pub color_marks: Option<String>,
    /// What a zone command's further number is the chance of: loads, fails or none
    #[arg(long, value_name = "WHICH")]
    pub load_chance: Option<mudhost_circle::LoadChance>,
    /// What a flag or a number means, such as creature:s=NOKILL or exit:6=NORTHEAST
    #[arg(long, value_name = "SET:OLD=NAME")]
    pub meaning: Vec<mudhost_circle::Meaning>,
    /// The folder with the old server's structs.h and spec_assign.c [default: src, beside lib]
    #[arg(long, value_name = "DIR")]
    pub server_source: Option<PathBuf>,
}

#[derive(Subcommand)]
pub enum PackCommand {
    /// Write a pack, as last built, to one file
    Bundle {
        name: String,
        /// The file to write [default: NAME-VERSION.mudpack]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Check a bundle and install it, live if the game is running
    Add { file: PathBuf },
    /// Take out a pack that `add` installed; its data stays in the world
    Remove { name: String },
    /// Show the load order, dependencies and overridden commands
    Graph,
}

#[derive(Subcommand)]
pub enum AccountCommand {
    /// Create an account
    Create {
        name: String,
        /// What the account may do
        #[arg(long, default_value = "player", value_parser = role())]
        role: Role,
        #[command(flatten)]
        password: PasswordSource,
    },
    /// List the accounts and their roles
    List,
    /// Change an account's role
    Role {
        name: String,
        #[arg(value_parser = role())]
        role: Role,
    },
    /// Change an account's password
    Password {
        name: String,
        #[command(flatten)]
        password: PasswordSource,
    },
}

#[derive(Args)]
pub struct DeployArguments {
    /// Another game folder, or a git ref of this one, such as origin/main
    #[arg(required_unless_present = "undo", value_hint = ValueHint::DirPath)]
    pub source: Option<String>,
    /// Return to the release before, with the world as it is now
    #[arg(long, conflicts_with = "source")]
    pub undo: bool,
    /// Build, check, rehearse and print the plan, and change nothing
    #[arg(long)]
    pub dry_run: bool,
    /// Go on even if entries that play has touched are removed
    #[arg(long)]
    pub accept_losses: bool,
    /// Replace files here that have exported or uncommitted changes which the release lacks
    #[arg(long)]
    pub overwrite: bool,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args)]
pub struct PasswordSource {
    /// Read the password from the first line of standard input, instead of asking for it
    #[arg(long)]
    pub password_stdin: bool,
}

#[derive(Args)]
pub struct Settings {
    /// Where players connect, overriding net.telnet
    #[arg(long, value_name = "IP:PORT")]
    telnet: Option<String>,
    /// Where browsers connect, overriding net.web
    #[arg(long, value_name = "IP:PORT")]
    web: Option<String>,
    /// Override a config key, as in --set game.tick_rate=10; may be repeated
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<Flag>,
}

impl Settings {
    pub fn load(&self, folder: &Folder) -> Result<Config, String> {
        Config::load(folder, &self.flags())
    }

    pub fn flags(&self) -> Vec<Flag> {
        let mut flags = self.set.clone();
        for (name, key, value) in
            [("--telnet", "net.telnet", &self.telnet), ("--web", "net.web", &self.web)]
        {
            flags.extend(value.clone().map(|value| Flag { name, key: key.into(), value }));
        }
        flags
    }
}

fn assignment(text: &str) -> Result<Flag, &'static str> {
    let (key, value) = text.split_once('=').ok_or("write it as KEY=VALUE")?;
    Ok(Flag { name: "--set", key: key.trim().into(), value: value.into() })
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["player", "builder", "admin"])
        .try_map(|name| role_named(&name).ok_or("no such role"))
}
