//! What clients get besides text, and the lines that their actions stand for.

use heck::ToUpperCamelCase;
use mudhost_language::text;
use mudhost_link::{LiveType, Origin, View, json};
use mudhost_model::spelling;
use mudhost_pack_api::{
    __private::{decode, encode},
    Entity, Outcome, Sound, Stop, Text,
    abi::description::{Kind, Purpose},
};
use mudhost_wire::{Output, Update};

use super::Game;

/// For one view or signal, as JSON.
const MAX_JSON_BYTES: usize = 256 << 10;

fn to_json(record: &mudhost_schema::Record, row: &[u8]) -> Outcome<String> {
    let json = json::from_row(record, row)?;
    if json.len() > MAX_JSON_BYTES {
        let limit = MAX_JSON_BYTES >> 10;
        return Err(Stop::Fault(format!(
            "{} is larger than the limit of {limit} KiB",
            record.name
        )));
    }
    Ok(json)
}

impl Game {
    /// What a player sees of a view. It leaves no trace but its faults.
    pub fn show(&mut self, view: &View, player: Entity) -> Option<String> {
        let input = postcard::to_stdvec(&player).ok()?;
        let (mark, outer, mut json) = (self.mark(), std::mem::take(&mut self.turn), None);
        self.turn.world = Some(self.world_of(player));
        let outcome = self.run_checked(view.callback, &input, &mut Vec::new(), |row| {
            let invalid = |error| Stop::Fault(format!("invalid {}: {error}", view.record.name));
            view.validator.check(row).map_err(invalid)?;
            to_json(&view.record, row).map(|text| json = Some(text))
        });
        self.roll_back(mark);
        self.turn = outer;
        json.filter(|_| outcome.is_ok())
    }

    pub(crate) fn signal(&mut self, player: Entity, ty: &LiveType, row: &[u8]) -> Outcome {
        let (Kind::Signal { gmcp }, Some(session)) = (&ty.kind, self.session(player)) else {
            return Ok(());
        };
        let data = match ty.name.as_str() {
            "host:Sound" | "host:Music" => to_json(&ty.record, &self.locate_sound(row))?,
            _ => to_json(&ty.record, row)?,
        };
        let name = ty.snake_name.clone();
        let gmcp =
            gmcp.clone().unwrap_or_else(|| format!("Mudhost.Event.{}", name.to_upper_camel_case()));
        self.check_room_for(data.len())?;
        self.turn.output_bytes += data.len() + size_of::<Output>();
        self.outputs.push(Output::Update { session, update: Update::Signal { name, gmcp, data } });
        Ok(())
    }

    /// Gives a sound's asset its pack. One that is missing is no reason to undo what made it.
    fn locate_sound(&mut self, row: &[u8]) -> Vec<u8> {
        let (mut sound, registry) = (decode::<Sound>(row), self.registry.clone());
        // A function plays the sounds of the interpreted callback that calls it.
        let author = match self.turn.stack[..] {
            [.., caller, node]
                if registry.callbacks[caller].interpreter.is_some()
                    && matches!(registry.declaration(node).purpose, Purpose::Function { .. }) =>
            {
                Some(caller)
            }
            _ => self.turn.stack.last().copied(),
        };
        let on_trial = self.turn.trial_pack.as_ref().filter(|_| self.turn.stack.len() == 1);
        let on_trial = on_trial.and_then(|pack| registry.pack(pack));
        if let Some(pack) = on_trial.or(author.map(|author| registry.owner(author))) {
            sound.asset = pack.full_key(&sound.asset);
        }
        if let Some(assets) = &mut self.assets
            && !assets.contains(&sound.asset)
        {
            let hint = spelling::hint(&sound.asset, assets.iter().map(String::as_str));
            // So that it is reported once.
            assets.insert(sound.asset.clone());
            self.notify_admins(&format!("there is no asset `{}` to play{hint}", sound.asset));
        }
        let mut row = Vec::new();
        encode(&sound, &mut row);
        row
    }

    /// The line that an action stands for, or what to tell the player.
    pub fn line_for_action(
        &mut self,
        player: Entity,
        name: &str,
        args: &str,
        max_bytes: usize,
    ) -> Result<String, Text> {
        let line = self.registry.line_for_action(self.role(player), name, args, max_bytes)?;
        let is_asked = self.world.get(self.stores.asked, player).is_some();
        self.turn.origin = Origin::Program;
        if is_asked { Err(text!(self.registry.catalogue, "question-first")) } else { Ok(line) }
    }
}
