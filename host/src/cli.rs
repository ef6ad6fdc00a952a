//! The command line. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use clap::{
    Args, Parser, Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use mudhost_config::{Config, Flag, Folder};
use mudhost_gateway::accounts::role_named;
use mudhost_wire::Role;

#[derive(Parser)]
#[command(version, about)]
pub struct Cli {
    /// The game's folder
    #[arg(short = 'C', long, global = true, default_value = ".", value_name = "FOLDER")]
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
        /// Only write the files
        #[arg(long)]
        no_build: bool,
    },
    /// Bring the stock packs, the API and the docs up to this binary's, keeping your edits
    Upgrade {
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
    /// Validate config, manifests, libraries and data, without running the game
    Check(Settings),
    /// List the nodes that execution trees can use, with their ports
    Nodes {
        /// Print a JSON array
        #[arg(long)]
        json: bool,
    },
    /// Print a JSON Schema of this game's data files, for editors
    Schema,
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
    /// Create, list and change accounts, whether or not the game is running
    #[command(subcommand)]
    Account(AccountCommand),
    /// Bundle, add and remove packs, and show how they relate
    #[command(subcommand)]
    Pack(PackCommand),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// The child process of `run`, which holds the world
    #[command(hide = true)]
    WorldHost,
    /// Tries out a library in a process of its own
    #[command(hide = true)]
    Probe { library: PathBuf },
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
    /// Change an account's role, from its next login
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
    pub fn load(self, folder: &Folder) -> Result<Config, String> {
        let mut flags = self.set;
        for (name, key, value) in
            [("--telnet", "net.telnet", self.telnet), ("--web", "net.web", self.web)]
        {
            flags.extend(value.map(|value| Flag { name, key: key.into(), value }));
        }
        Config::load(folder, &flags)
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
