//! Who is kept out: by account, by a pattern of names, or by a range of addresses.

use std::{
    net::IpAddr,
    time::{Duration, UNIX_EPOCH},
};

use mudhost_config::Networks;
use mudhost_language::text;
use mudhost_text::fold;
use mudhost_wire::{BanSort, Role};
use rusqlite::Row;
use serde::Serialize;

use crate::{
    AccountError, Accounts, Refusal, likeness::Likeness, refusal::AnyLanguage, rules::is_in_names,
};

/// Every login is checked against all of them.
const MAX_BANS: usize = 10_000;
const MAX_PATTERN_LETTERS: usize = 64;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Ban {
    pub sort: BanSort,
    pub target: String,
    /// In seconds since 1970.
    pub until: Option<i64>,
    pub reason: String,
    pub by: String,
}

impl Ban {
    /// No ban holds against an admin, so that none can leave the game without one.
    pub fn holds_against(&self, name: &str, role: Role, address: Option<IpAddr>) -> bool {
        role != Role::Admin
            && match self.sort {
                BanSort::Account => fold(&self.target) == fold(name),
                // `*corn*` keeps a newcomer from being `Comet`, and locks out nobody who is.
                BanSort::Name if self.target.is_ascii() && name.is_ascii() => {
                    fits(&self.target, &fold(name))
                }
                BanSort::Name => self.seems_to_fit(&Likeness::of(name)),
                BanSort::Address => (Networks::parse(&self.target).zip(address))
                    .is_some_and(|(range, address)| range.contains(&address.to_canonical())),
            }
    }

    fn seems_to_fit(&self, name: &Likeness) -> bool {
        Likeness::of(&self.target).compare(name, fits)
    }

    fn end(&self) -> Option<String> {
        let until = UNIX_EPOCH + Duration::from_secs(self.until?.unsigned_abs());
        Some(humantime::format_rfc3339_seconds(until).to_string())
    }

    /// For the staff, as in "banned until 2030-01-01T00:00:00Z: spam".
    pub fn terms(&self) -> String {
        let words = self.end().map_or("banned".into(), |until| format!("banned until {until}"));
        if self.reason.is_empty() { words + "." } else { format!("{words}: {}", self.reason) }
    }

    /// For whoever it holds against.
    pub fn notice(&self) -> Refusal {
        let sort = self.sort.name();
        match (self.end(), self.reason.as_str()) {
            (None, "") => text!(AnyLanguage, "banned", sort),
            (None, reason) => text!(AnyLanguage, "banned-for", sort, reason),
            (Some(until), "") => text!(AnyLanguage, "banned-until", sort, until),
            (Some(until), reason) => text!(AnyLanguage, "banned-until-for", sort, until, reason),
        }
    }
}

impl Accounts {
    /// Replaces any ban of the same target.
    pub fn ban(
        &self,
        sort: BanSort,
        target: &str,
        seconds: Option<u64>,
        reason: String,
        by: String,
    ) -> Result<Ban, AccountError> {
        let target = match sort {
            BanSort::Account => self.find_below_admin(target, "banned")?.name,
            _ => normal_form(sort, target)?,
        };
        self.database.execute("DELETE FROM bans WHERE until <= ?", [now()])?;
        if self.bans()?.len() >= MAX_BANS {
            return Err(AccountError::Refused(format!("There can be {MAX_BANS} bans.")));
        }
        let until = seconds.map(|seconds| now().saturating_add_unsigned(seconds));
        let row = (sort.name(), &target, until, &reason, &by);
        self.database.execute("INSERT OR REPLACE INTO bans VALUES (?, ?, ?, ?, ?)", row)?;
        Ok(Ban { sort, target, until, reason, by })
    }

    pub fn unban(&self, sort: BanSort, target: &str) -> Result<(), AccountError> {
        let target = match sort {
            BanSort::Account => self.stored_name(target)?.unwrap_or(target.into()),
            _ => normal_form(sort, target)?,
        };
        let delete = "DELETE FROM bans WHERE sort = ? AND target = ? AND coalesce(until > ?, true)";
        if self.database.execute(delete, (sort.name(), &target, now()))? == 0 {
            let why = format!("There is no ban of the {} {target}. @ban lists them.", sort.name());
            return Err(AccountError::Refused(why));
        }
        Ok(())
    }

    /// Those in force.
    pub fn bans(&self) -> Result<Vec<Ban>, AccountError> {
        let query = "SELECT * FROM bans WHERE coalesce(until > ?, true) ORDER BY sort, target";
        let read = |row: &Row| {
            Ok(Ban {
                sort: BanSort::named(&row.get::<_, String>(0)?).unwrap_or(BanSort::Account),
                target: row.get(1)?,
                until: row.get(2)?,
                reason: row.get(3)?,
                by: row.get(4)?,
            })
        };
        let mut query = self.database.prepare_cached(query)?;
        Ok(query.query_map([now()], read)?.collect::<Result<_, _>>()?)
    }

    pub fn ban_against(
        &self,
        name: &str,
        role: Role,
        address: Option<IpAddr>,
    ) -> Result<Option<Ban>, AccountError> {
        Ok(self.bans()?.into_iter().find(|ban| ban.holds_against(name, role, address)))
    }

    /// The one that keeps somebody from taking this name. Whose account is banned is not a
    /// stranger's business: its name is simply taken.
    pub(crate) fn ban_against_taking(
        &self,
        name: &str,
        role: Role,
        address: Option<IpAddr>,
    ) -> Result<Option<Ban>, AccountError> {
        let likeness = Likeness::of(name);
        Ok(self.bans()?.into_iter().find(|ban| match ban.sort {
            BanSort::Account => false,
            BanSort::Name => role != Role::Admin && ban.seems_to_fit(&likeness),
            BanSort::Address => ban.holds_against(name, role, address),
        }))
    }
}

fn now() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}

fn normal_form(sort: BanSort, target: &str) -> Result<String, AccountError> {
    let refuse = |why: &str| AccountError::Refused(why.into());
    match sort {
        BanSort::Account => Ok(target.into()),
        BanSort::Name => {
            let (target, is_allowed) = (fold(target), |it| is_in_names(it) || it == '*');
            if target.chars().count() > MAX_PATTERN_LETTERS || !target.chars().all(is_allowed) {
                Err(refuse("A pattern has up to 64 letters, digits, _, - and *."))
            } else if target.bytes().all(|byte| byte == b'*') {
                Err(refuse("That is every name. `game.registration = false` keeps newcomers out."))
            } else {
                Ok(target)
            }
        }
        BanSort::Address => {
            // One IPv6 subscriber holds a whole /64.
            let is_bare_v6 = target.parse().is_ok_and(|it: IpAddr| it.to_canonical().is_ipv6());
            let range =
                Networks::parse(&format!("{target}{}", if is_bare_v6 { "/64" } else { "" }));
            let range = range.ok_or_else(|| {
                refuse("Write an address like 192.0.2.7, or a range like 192.0.2.0/24.")
            })?;
            Ok(range.trunc().to_string())
        }
    }
}

/// `*` stands for any letters, or none.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let find =
        |inner| middle.split('*').try_fold(inner, |it: &str, part| Some(it.split_once(part)?.1));
    inner.and_then(find).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_letters() {
        for pattern in ["troll", "troll*", "*troll", "*ro*", "t*o*l", "t**l", "*l*l"] {
            assert!(fits(pattern, "troll"), "{pattern}");
        }
        for pattern in ["roll", "roll*", "*trol", "tro*oll", "t*o*o*l", "*l*l*l"] {
            assert!(!fits(pattern, "troll"), "{pattern}");
        }
    }

    #[test]
    fn an_address_is_stored_as_its_range() {
        for (typed, stored) in [
            ("192.0.2.7", "192.0.2.7/32"),
            ("192.0.2.7/24", "192.0.2.0/24"),
            ("::ffff:192.0.2.7", "192.0.2.7/32"),
            ("2001:DB8::7", "2001:db8::/64"),
            ("2001:db8::7/128", "2001:db8::7/128"),
        ] {
            assert_eq!(normal_form(BanSort::Address, typed).as_deref(), Ok(stored));
        }
        for typed in ["192.0.2", "192.0.2.0/33", "example.org"] {
            assert!(normal_form(BanSort::Address, typed).is_err(), "{typed}");
        }
    }
}
