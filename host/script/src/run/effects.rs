//! The requests that reach players, other packs, and later ticks.

use mudhost_link::{LiveType, Sort};
use mudhost_pack_api::{
    Fallback, MessageValue, Text, Words,
    abi::{
        Found, Host,
        description::{Kind, Purpose, Request},
    },
};
use mudhost_schema::{Encoding, Schema, Value};

use super::{
    Run, Who,
    arguments::{Arguments, Read},
};
use crate::{
    Plain,
    failure::{Answer, Failure},
    styles,
    values::{fields_to_plain, to_plain},
};

/// No type is meant.
const UNTYPED: usize = usize::MAX;

fn seconds(micros: u64) -> Plain {
    Plain::Number(micros as f64 / 1e6)
}

fn request(host: &mut dyn Host, request: &Request, out: &mut Vec<u8>) -> Found {
    host.request(postcard::to_stdvec(request)?[..].into(), out)
}

impl Run<'_, '_> {
    /// Calls one of the host functions that libraries have, where type 0 is the one at `ty`. Returns
    /// its reply, if it has one.
    pub(super) fn as_library(
        &mut self,
        given: &Arguments,
        ty: usize,
        call: impl FnOnce(&mut dyn Host, &mut Vec<u8>) -> Found,
    ) -> Read<Option<Vec<u8>>> {
        let (Who { pack, callback, key, .. }, mut out) = (self.who, Vec::new());
        let caller = (pack.name(), key, callback);
        let found = self.game.as_library(given.request, caller, ty, |host| call(host, &mut out))?;
        Ok(found?.then_some(out))
    }

    pub(super) fn act(&mut self, given: &mut Arguments) -> Answer {
        Ok(match given.request {
            "tell" => {
                let to = self.entity(given)?;
                self.game.tell(to, given.text()?)?.into()
            }
            "message" => self.message(given)?.as_encoded().into(),
            "means" => {
                let (typed, id) = (given.string()?, given.string()?);
                let english = self.translate(id, &[], Fallback::Always).unwrap_or_default();
                Words::new(self.translate(id, &[], Fallback::IfMissing)?, english)
                    .contains(typed)
                    .into()
            }
            "call" => {
                let (_, ty) = self.ty(given, Sort::Function)?;
                let inputs = self.lookup().fields(&ty.record, given.next(), None)?;
                returned(ty, self.game.call(ty, &inputs)?)
            }
            "refuse" => {
                return Err(Failure::Refused(if given.has_more() {
                    given.text()?
                } else {
                    Text::new()
                }));
            }
            "cancel" if self.has_waited => {
                return Err("the event is over once a script has waited".into());
            }
            "cancel" if !self.call.can_cancel => {
                return Err("only a handler of an event that can be cancelled may `cancel`".into());
            }
            "cancel" => {
                self.is_cancelled = true;
                Plain::Nil
            }
            "random" => self.random(given)?,
            "now" => seconds(self.game.read_clock().now),
            "unix_time" => seconds(self.game.read_clock().unix),
            "has_pack" => self.who.registry.pack(given.string()?).is_some().into(),
            // The log is the owner's. A builder sees it in a trial.
            "print" => {
                let words = std::slice::from_ref(given.next());
                if !self.game.is_confined() && !self.game.is_dry_run() {
                    super::log(self.who.pack.name(), words);
                }
                Plain::Nil
            }
            _ => self.act_as_library(given)?,
        })
    }

    fn act_as_library(&mut self, given: &mut Arguments) -> Answer {
        Ok(match given.request {
            "emit" | "queue" => {
                let (index, ty) = self.ty(given, Sort::Event)?;
                let row = self.lookup().row(&ty.record, given.next(), None)?;
                if given.request == "queue" {
                    self.as_library(given, index, |host, out| host.queue(0, row[..].into(), out))?;
                    return Ok(Plain::Nil);
                }
                let row =
                    self.as_library(given, index, |host, out| host.emit(0, row[..].into(), out))?;
                decoded(ty, row)
            }
            "after" | "at" => {
                let (micros, (index, ty)) = (given.micros()?, self.ty(given, Sort::Timer)?);
                let (row, is_delay) =
                    (&self.lookup().row(&ty.record, given.next(), None)?, given.request == "after");
                let id = self.as_library(given, index, |host, out| match is_delay {
                    true => host.set_timer(0, micros, row[..].into(), out),
                    false => {
                        request(host, &Request::SetTimerAt { ty: 0, unix_micros: micros, row }, out)
                    }
                })?;
                let id = id.and_then(|id| id.try_into().ok()).map(u128::from_le_bytes);
                id.map(|id| format!("{id:x}")).into()
            }
            "cancel_timer" => {
                let (index, _) = self.ty(given, Sort::Timer)?;
                let id =
                    given.take("a timer's id", |it| u128::from_str_radix(it.as_str()?, 16).ok())?;
                let (due, serial) = (id as u64, (id >> 64) as u64);
                self.as_library(given, index, |host, out| host.cancel_timer(0, due, serial, out))?
                    .is_some()
                    .into()
            }
            "signal" => {
                let (player, (index, ty)) =
                    (self.entity(given)?.to_bits(), self.ty(given, Sort::Signal)?);
                let row = self.lookup().row(&ty.record, given.next(), None)?;
                self.as_library(given, index, |host, out| {
                    host.signal(0, player, row[..].into(), out)
                })
                .map(drop)?
                .into()
            }
            "ask" => {
                let (player, prompt) = (self.entity(given)?.to_bits(), given.text()?);
                let (index, ty) = self.ty(given, Sort::Question)?;
                let row = self.lookup().row(&ty.record, given.next(), None)?;
                let prompt = given.with_choices(prompt)?;
                let ask = |host: &mut dyn Host, out: &mut _| {
                    host.ask(0, player, prompt.as_encoded().into(), row[..].into(), out)
                };
                self.as_library(given, index, ask).map(drop)?.into()
            }
            "perform" => {
                let (actor, line) = (self.entity(given)?.to_bits(), given.string()?);
                self.as_library(given, UNTYPED, |host, out| host.perform(actor, line.into(), out))
                    .map(drop)?
                    .into()
            }
            "attach" | "detach" => {
                let (holder, handler) = (self.entity(given)?.to_bits(), given.string()?);
                let forever = if given.request == "attach" { u64::MAX } else { 0 };
                let micros =
                    if forever > 0 && given.has_more() { given.micros()? } else { forever };
                let attach = |host: &mut dyn Host, out: &mut _| {
                    host.attach(handler.into(), holder, "".into(), false, micros, out)
                };
                self.as_library(given, UNTYPED, attach).map(drop)?.into()
            }
            "settings" => {
                let found =
                    self.who.registry.find_for_script(self.who.pack, "Settings", Sort::Settings);
                let own = found
                    .ok()
                    .filter(|&it| self.who.registry.types[it].owner() == self.who.pack.name());
                let index = own.ok_or("the pack has no `pack.settings`")?;
                let row =
                    self.as_library(given, index, |host, out| host.record(0, "".into(), out))?;
                decoded(&self.who.registry.types[index], row)
            }
            "call_replaced" => self.call_replaced(given)?,
            other => return Err(Failure::Fatal(format!("the host has no `{other}`"))),
        })
    }

    /// In a command it says whether there was one to call, and in a function it gives that one's result.
    fn call_replaced(&mut self, given: &mut Arguments) -> Answer {
        let registry = self.who.registry;
        let is_function =
            |&id: &_| matches!(registry.declaration(id).purpose, Purpose::Function { .. });
        let Some(index) =
            self.who.callback.filter(is_function).and_then(|id| Some(registry.subject(id)?.ty))
        else {
            let words = given.string()?;
            return Ok(self
                .as_library(given, UNTYPED, |host, out| host.call_replaced(words.into(), out))?
                .is_some()
                .into());
        };
        let ty = &registry.types[index];
        let row = &self.lookup().row(&ty.record, given.next(), None)?;
        let result = self.as_library(given, index, |host, out| {
            request(host, &Request::CallReplaced { ty: 0, row }, out)
        })?;
        let Kind::Function { returns, .. } = &ty.kind else { return Ok(Plain::Nil) };
        let value = Encoding::of(returns).read(returns, &mut &result.unwrap_or_default()[..]);
        Ok(to_plain(returns, value.map_err(|error| error.to_string())?))
    }

    fn message(&self, given: &mut Arguments) -> Read<Text> {
        let id = given.string()?;
        fn variable((name, value): &(Plain, Plain)) -> Option<(&str, MessageValue)> {
            let value = match value {
                Plain::Number(number) => MessageValue::Number(*number),
                Plain::Bool(flag) => MessageValue::Text(flag.to_string().into()),
                other => MessageValue::Text(styles::to_text(other.as_str()?)),
            };
            Some((name.as_str()?, value))
        }
        let variables: Vec<_> =
            given.take("a table of strings, numbers and flags", |it| match it {
                Plain::Nil => Some(vec![]),
                table => table.entries()?.iter().map(variable).collect(),
            })?;
        self.translate(id, &variables, Fallback::IfMissing)
    }

    fn translate(
        &self,
        id: &str,
        variables: &[(&str, MessageValue)],
        fallback: Fallback,
    ) -> Read<Text> {
        let (pack, key) = id.split_once(':').unwrap_or((self.who.pack.name(), id));
        let text = self
            .who
            .registry
            .catalogue
            .pack(pack)
            .and_then(|it| it.format(key, variables, fallback));
        text.ok_or_else(|| {
            format!("there is no message `{key}` in packs/{pack}/locales/en/").into()
        })
    }

    /// As Luau's own, but from the world's dice.
    fn random(&mut self, given: &mut Arguments) -> Answer {
        let fraction = self.game.fraction(self.who.key);
        let bound = |given: &mut Arguments| {
            given.take("a number", |it| match it {
                Plain::Number(number) if number.is_finite() => Some(number.trunc()),
                _ => None,
            })
        };
        if !given.has_more() {
            return Ok(fraction.into());
        }
        let first = bound(given)?;
        let (least, most) = if given.has_more() { (first, bound(given)?) } else { (1.0, first) };
        match least <= most {
            true => Ok((least + fraction * (most - least + 1.0)).floor().min(most).into()),
            false => Err(format!("there is no whole number from {least} to {most}").into()),
        }
    }
}

fn decoded(ty: &LiveType, row: Option<Vec<u8>>) -> Plain {
    let values = row.and_then(|row| ty.record.decode(&row).ok());
    values.map(|values| fields_to_plain(&ty.record, values)).into()
}

/// What a function gave, from its outputs.
pub fn returned(function: &LiveType, mut outputs: Vec<Value>) -> Plain {
    match &function.kind {
        Kind::Function { returns: Schema::Struct(record), .. } => fields_to_plain(record, outputs),
        Kind::Function { returns, .. } => outputs.pop().map(|it| to_plain(returns, it)).into(),
        _ => Plain::Nil,
    }
}
