//! `mudhost account`.

use std::io;

use mudhost_accounts::{Accounts, check_name, check_password, role_name};
use mudhost_config::{Config, Folder, text_file};
use mudhost_gateway::control::{self, ControlError};
use mudhost_language::{Catalogue, files, text};

use crate::{
    Result,
    cli::{AccountCommand, PasswordSource},
    output::say,
};

pub fn run(folder: &Folder, command: AccountCommand) -> Result<()> {
    let accounts = Accounts::open(folder)?;
    match command {
        AccountCommand::Create { name, role, password } => {
            check_name(&name, role, &catalogue(folder))?;
            let name = accounts.create(&name, &read_password(password)?, role)?.name;
            say(format_args!("Created {name}, with the role {}.", role_name(role)));
        }
        AccountCommand::List => {
            for account in accounts.list()? {
                say(format_args!("{:24}  {}", account.name, role_name(account.role)));
            }
        }
        AccountCommand::Role { name, role } => {
            accounts.set_role(&name, role)?;
            // A running game would notice by itself, but not before the next command in a script.
            let _ = control::run_line(folder, &format!("@role {name} {}", role_name(role)));
            say(format_args!("{name} has the role {}.", role_name(role)));
        }
        AccountCommand::Password { name, password } => {
            accounts.set_password(&name, &read_password(password)?)?;
            say(format_args!("Changed the password of {name}."));
            // Whoever is logged in may be why it was changed. The game refuses if nobody is.
            let kick =
                format!("@kick {name} {}", text!(catalogue(folder), "kicked-reason-password"));
            match control::run_line(folder, &kick) {
                Ok(answer) if answer.ok => say(format_args!("{name} has been disconnected.")),
                Ok(_) | Err(ControlError::NotRunning(_)) => {}
                Err(error) => return Err(format!("{name} may still be logged in: {error}").into()),
            }
        }
    }
    Ok(())
}

/// In English if the config is broken, which must not keep an owner from their accounts.
pub fn catalogue(folder: &Folder) -> Catalogue {
    let language = Config::load(folder, &[]).unwrap_or_default().game.language;
    Catalogue::of_host(files::find(folder, &language, &[], text_file::read).locales)
}

fn read_password(source: PasswordSource) -> Result<String> {
    if source.password_stdin {
        let line = io::stdin().lines().next().transpose();
        return Ok(line
            .map_err(|error| format!("cannot read the password: {error}"))?
            .unwrap_or_default());
    }
    let ask = |prompt| {
        rpassword::prompt_password(prompt).map_err(|error| {
            format!("cannot ask for a password ({error}); pipe it in with --password-stdin")
        })
    };
    let password = ask("Password: ")?;
    check_password(&password)?;
    if ask("Repeat the password: ")? != password {
        return Err("the passwords differ; nothing was changed".into());
    }
    Ok(password)
}
