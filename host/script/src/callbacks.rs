//! From the input of each sort of callback to its function's arguments, and back to its result.

use std::time::Duration;

use mudhost_confined::CheckedGame;
use mudhost_link::{LiveType, Sort};
use mudhost_pack_api::{
    Entity, Load, Outcome, Stop, Unload,
    abi::{
        Found,
        description::{Kind, Purpose, RowPlace},
        rows,
    },
};
use mudhost_schema::{Encoding, Record, Schema};

use crate::{
    Plain,
    describe::{Function, Reading},
    failure::into_stop,
    machine::Output,
    program::Program,
    run::{Call, Finished, Lookup, Run, Who, returned},
    values::fields_to_plain,
};

pub struct Invocation<'a, 'g> {
    pub game: &'a mut CheckedGame<'g>,
    pub who: Who<'a>,
    pub program: &'a Program,
    pub functions: &'a [Function],
}

fn decoded(record: &Record, row: &[u8]) -> Outcome<Plain> {
    Ok(fields_to_plain(record, record.decode(row)?))
}

fn decoded_if_any(ty: &LiveType, row: Option<&[u8]>) -> Outcome<Plain> {
    row.map_or(Ok(Plain::Nil), |row| decoded(&ty.record, row))
}

impl<'a> Invocation<'a, '_> {
    pub fn run(mut self, purpose: &Purpose, input: &[u8], result: &mut Vec<u8>) -> Found {
        let arguments = match purpose {
            Purpose::Command => return self.command(input),
            Purpose::Handler { .. } => return self.handle(input, result),
            Purpose::Function { .. } => return self.function(input, result),
            Purpose::View { record } => return self.view(record, input, result),
            Purpose::Migration { old: Schema::Struct(old), new: Schema::Struct(new), .. } => {
                return self.migrate([old, new], input, result);
            }
            Purpose::ChangeObserver { .. } => {
                let ty = self.subject()?;
                for (entity, old, new) in rows::changes(input) {
                    let (old, new) = (decoded_if_any(ty, old)?, decoded_if_any(ty, new)?);
                    let change =
                        Plain::table([("entity", entity.into()), ("old", old), ("new", new)]);
                    self.finish(self.call(vec![change]))?;
                }
                return Ok(true);
            }
            Purpose::LinkObserver { .. } => {
                let ((source, old, new), links): ((Entity, Option<Entity>, Option<Entity>), _) =
                    postcard::take_from_bytes(input)?;
                let (_, old_link, new_link) =
                    rows::changes(links).next().unwrap_or((source, None, None));
                Plain::table([
                    ("source", source.into()),
                    ("old", old.into()),
                    ("new", new.into()),
                    ("old_link", decoded_if_any(self.subject()?, old_link)?),
                    ("new_link", decoded_if_any(self.subject()?, new_link)?),
                ])
            }
            Purpose::System => {
                let (number, delta): (u64, Duration) = postcard::from_bytes(input)?;
                Plain::table([
                    ("number", (number as f64).into()),
                    ("delta", delta.as_secs_f64().into()),
                ])
            }
            Purpose::Timer { .. } => decoded(&self.subject()?.record, input)?,
            Purpose::Question { .. } => {
                let ((player, line), row): ((Entity, &str), _) = postcard::take_from_bytes(input)?;
                let question = decoded(&self.subject()?.record, row)?;
                Plain::table([
                    ("player", player.into()),
                    ("line", line.into()),
                    ("question", question),
                ])
            }
            Purpose::Load => {
                format!("{:?}", postcard::from_bytes::<Load>(input)?).to_lowercase().into()
            }
            Purpose::Unload => {
                let why = format!("{:?}", postcard::from_bytes::<Unload>(input)?).to_lowercase();
                let call =
                    Call { cannot_wait: Some("an unload hook"), ..self.call(vec![why.into()]) };
                return self.finish(call).map(|_| true);
            }
            _ => return Err(Stop::Fault("a script has no such callback".into())),
        };
        self.finish(self.call(vec![arguments])).map(|_| true)
    }

    fn call(&self, arguments: Vec<Plain>) -> Call<'a> {
        let (program, entry) = (self.program, self.functions[0].entry);
        Call {
            program,
            entry,
            form: 0,
            arguments,
            output: Output::Nothing,
            cannot_wait: None,
            can_cancel: false,
        }
    }

    fn finish(&mut self, call: Call) -> Outcome<Finished> {
        Run::new(self.game, self.who, &call).finish().map_err(into_stop)
    }

    fn subject(&self) -> Outcome<&'a LiveType> {
        let binding = self.who.callback.and_then(|id| self.who.registry.subject(id));
        let ty = binding.map(|it| &self.who.registry.types[it.ty]);
        ty.ok_or_else(|| Stop::Fault("its type is not running".into()))
    }

    /// For a result that does not fit, which is found when no line is running any more.
    fn blame(&self, problem: String) -> Stop {
        let place = self.who.callback.map(|id| &self.who.registry.declaration(id).place);
        Stop::Fault(format!("{problem} ({})", place.map_or("", String::as_str)))
    }

    fn row(
        &self,
        record: &Record,
        plain: &Plain,
        old: Option<&[mudhost_schema::Value]>,
    ) -> Outcome<Vec<u8>> {
        Lookup(self.game, self.who).row(record, plain, old).map_err(|why| self.blame(why))
    }

    fn command(&mut self, input: &[u8]) -> Found {
        let ((actor, word, args), rest): ((Entity, &str, &str), _) =
            postcard::take_from_bytes(input)?;
        let (form, words): (usize, Vec<Option<&str>>) =
            if rest.is_empty() { Default::default() } else { postcard::from_bytes(rest)? };
        let function = &self.functions[form];
        let mut fields = vec![
            ("actor".into(), actor.into()),
            ("word".into(), word.into()),
            ("args".into(), args.into()),
        ];
        for (argument, words) in function.arguments.iter().zip(words) {
            let Some(words) = words else { continue };
            let value = match &argument.reading {
                Reading::AsTyped => words.into(),
                Reading::Number => Plain::Number(words.parse()?),
                Reading::By(name) => self.read_by(name, actor, words)?,
            };
            fields.push((argument.name.as_str().into(), value));
        }
        let call = Call { entry: function.entry, form, ..self.call(vec![Plain::Table(fields)]) };
        self.finish(call).map(|_| true)
    }

    fn read_by(&mut self, name: &str, actor: Entity, words: &str) -> Outcome<Plain> {
        let Who { registry, pack, .. } = self.who;
        let ty = &registry.types
            [registry.find_for_script(pack, name, Sort::Function).map_err(|it| self.blame(it))?];
        let given = Plain::table([("actor", actor.into()), ("words", words.into())]);
        let inputs =
            Lookup(self.game, self.who).fields(&ty.record, &given, None).map_err(|why| {
                self.blame(format!(
                    "an argument's function must take `actor` and `words`, and {why}"
                ))
            })?;
        Ok(returned(ty, self.game.call(ty, &inputs).map_err(into_stop)?))
    }

    fn handle(&mut self, input: &[u8], result: &mut Vec<u8>) -> Found {
        let (ty, (holder, row)) =
            (self.subject()?, postcard::take_from_bytes::<Option<Entity>>(input)?);
        let (values, can_cancel) =
            (ty.record.decode(row)?, ty.kind == Kind::Event { cancellable: true });
        // The host's news are facts.
        let output =
            if ty.owner() == "host" && !can_cancel { Output::Nothing } else { Output::Argument };
        let arguments = vec![fields_to_plain(&ty.record, values.clone()), holder.into()];
        let finished = self.finish(Call { output, can_cancel, ..self.call(arguments) })?;
        *result = match output {
            Output::Argument => self.row(&ty.record, &finished.output, Some(&values))?,
            _ => row.into(),
        };
        Ok(!finished.is_cancelled)
    }

    fn function(&mut self, input: &[u8], result: &mut Vec<u8>) -> Found {
        let ty = self.subject()?;
        let Kind::Function { returns, .. } = &ty.kind else { return Ok(false) };
        let call = self.call(vec![decoded(&ty.record, input)?]);
        if *returns == Schema::Tuple(vec![]) {
            return self.finish(call).map(|_| true);
        }
        let cannot_wait = Some("a function that returns something");
        let output = self.finish(Call { output: Output::Returned, cannot_wait, ..call })?.output;
        let value = Lookup(self.game, self.who).value("the result", returns, &output);
        Encoding::of(returns).write(returns, &value.map_err(|why| self.blame(why))?, result)?;
        Ok(true)
    }

    fn view(&mut self, record: &Record, input: &[u8], result: &mut Vec<u8>) -> Found {
        let call = self.call(vec![postcard::from_bytes::<Entity>(input)?.into()]);
        let shown = self
            .finish(Call { output: Output::Returned, cannot_wait: Some("a view"), ..call })?
            .output;
        if shown != Plain::Nil {
            *result = self.row(record, &shown, None)?;
        }
        Ok(shown != Plain::Nil)
    }

    fn migrate(
        &mut self,
        [old, new]: [&Record; 2],
        mut input: &[u8],
        result: &mut Vec<u8>,
    ) -> Found {
        while !input.is_empty() {
            let (RowPlace { entity, target, key }, rest) = postcard::take_from_bytes(input)?;
            input = rest;
            let place = Plain::table([
                ("entity", entity.into()),
                ("target", target.into()),
                ("key", key.into()),
            ]);
            let call = self.call(vec![
                decoded(old, rows::take_framed(&mut input).unwrap_or_default())?,
                place,
            ]);
            let call = Call { output: Output::Returned, cannot_wait: Some("a migration"), ..call };
            let row = self.finish(call).and_then(|finished| match finished.output {
                // Every value would be lost to its default.
                Plain::Nil if !new.fields.is_empty() => {
                    Err(self.blame("it must return the new value".into()))
                }
                output => self.row(new, &output, None),
            });
            let row = row.map_err(|stop| match (entity, key) {
                (Some(entity), _) => Stop::Fault(format!("at entity {entity}: {stop}")),
                (_, Some(key)) => Stop::Fault(format!("at key {key:?}: {stop}")),
                _ => stop,
            })?;
            rows::put_framed(result, |out| out.extend(row));
        }
        Ok(true)
    }
}
