//! What a script means by a word: an id, a number, or a name such as `guard` or `2.guard`.

use mudhost_diku_types::Vnum;
use mudhost_pack_api::{Key, prelude::*};
use mudhost_stdlib_types::{Description, Npc, Position};

use crate::{
    data::Sort,
    language::words::{abbreviates, is_number, number},
    running::Run,
    things::{self, ID_MARK, keywords, objects, people, room_of, sort_of, vnum, worn},
};

/// tbaMUD gives a zone this many numbers, unless it is a large one.
const ZONE_SIZE: i64 = 100;

fn answers_to(keywords: &str, word: &str) -> bool {
    let fits = |keyword: &str| match is_number(word) {
        true => keyword == word,
        false => abbreviates(word, keyword),
    };
    keywords.split(' ').any(fits) || !word.is_empty() && keywords.eq_ignore_ascii_case(word)
}

impl Run<'_> {
    pub fn here(&self) -> Option<Entity> {
        self.elsewhere.or_else(|| room_of(self.world, self.holder))
    }

    pub fn people_here(&self) -> Vec<Entity> {
        self.here().map_or_else(Vec::new, |room| people(self.world, room))
    }

    pub fn id(&self, entity: Entity) -> i64 {
        things::id(self.world, &self.pack, entity)
    }

    /// The value that stands for a thing, or nothing.
    pub fn reference(&self, entity: impl Into<Option<Entity>>) -> String {
        entity.into().map_or_else(String::new, |it| format!("{ID_MARK}{}", self.id(it)))
    }

    pub fn with_id(&self, id: i64) -> Option<Entity> {
        things::with_id(self.world, &self.pack, id)
    }

    /// `None` if the word is no reference, and `Some(None)` if what it stood for is gone.
    pub fn referred_to(&self, word: &str) -> Option<Option<Entity>> {
        word.trim().strip_prefix(ID_MARK).map(|id| self.with_id(number(id)))
    }

    pub fn numbered(&self, sort: &str, number: i64) -> Option<Entity> {
        Vnum::find(self.world, &self.pack, sort, number)
    }

    /// Whether a word is an object's reference, its number or one of its keywords.
    pub fn is_called(&self, object: Entity, word: &str) -> bool {
        match self.referred_to(word) {
            Some(entity) => entity == Some(object),
            None if is_number(word) => vnum(self.world, object) == number(word),
            None => answers_to(&keywords(self.world, object), word),
        }
    }

    pub fn named_among(&self, word: &str, all: impl IntoIterator<Item = Entity>) -> Option<Entity> {
        let (which, word) = match word.split_once('.') {
            Some((which, word)) if is_number(which) => (number(which), word),
            _ => (1, word),
        };
        let mut fitting = all.into_iter().filter(|&it| answers_to(&keywords(self.world, it), word));
        fitting.nth(usize::try_from(which).ok()?.checked_sub(1)?)
    }

    fn of_sort(
        &self,
        sort: Sort,
        word: &str,
        by_name: impl Fn() -> Option<Entity>,
    ) -> Option<Entity> {
        let is_self = ["self", "me"].iter().any(|it| it.eq_ignore_ascii_case(word));
        let found = self.referred_to(word).or(is_self.then_some(Some(self.holder)));
        found.unwrap_or_else(by_name).filter(|&it| sort_of(self.world, it) == sort)
    }

    /// A reference finds one anywhere.
    pub fn creature_here(&self, word: &str) -> Option<Entity> {
        self.of_sort(Sort::Mob, word, || self.named_among(word, self.people_here()))
    }

    /// In the room, then among the players, and then in the rooms that are numbered like this one.
    pub fn creature_near(&self, word: &str) -> Option<Entity> {
        self.of_sort(Sort::Mob, word, || {
            let world = &*self.world;
            let players = world.players().into_iter().filter(|&it| things::is_present(world, it));
            let in_zone = self.zone_rooms().flat_map(|room| people(world, room));
            (self.named_among(word, self.people_here()))
                .or_else(|| self.named_among(word, players))
                .or_else(|| self.named_among(word, in_zone))
        })
    }

    /// It reads every creature's name, so fields do without it.
    pub fn creature_anywhere(&self, word: &str) -> Option<Entity> {
        self.creature_near(word).or_else(|| {
            let is_name = self.referred_to(word).is_none() && !word.is_empty();
            let all = is_name.then(|| self.world.query::<&Description>().with::<Npc>())?;
            let mut all = all.iter();
            all.find(|(_, it)| answers_to(&it.keywords.join(" "), word)).map(|it| it.0)
        })
    }

    /// What the holder wears or holds, what is beside it, and what lies in the room.
    pub fn objects_at_hand(&self) -> Vec<Entity> {
        let world = &*self.world;
        let around = world.target::<Position>(self.holder).filter(|_| self.sort == Sort::Object);
        let mut places: Vec<_> =
            [self.holder].into_iter().chain(around).chain(self.here()).collect();
        places.dedup();
        let inside = places.into_iter().flat_map(|it| [worn(world, it), objects(world, it)]);
        inside.flatten().collect()
    }

    /// A reference finds one anywhere.
    pub fn object_at_hand(&self, word: &str) -> Option<Entity> {
        self.of_sort(Sort::Object, word, || self.named_among(word, self.objects_at_hand()))
    }

    /// At hand, then on those who are here, and then in the rooms that are numbered like this one.
    pub fn object_near(&self, word: &str) -> Option<Entity> {
        self.of_sort(Sort::Object, word, || {
            let world = &*self.world;
            let on = |it| [worn(world, it), things::objects_within(world, it)].concat();
            let in_zone = self.zone_rooms().flat_map(|room| objects(world, room));
            (self.named_among(word, self.objects_at_hand()))
                .or_else(|| self.named_among(word, self.people_here().into_iter().flat_map(on)))
                .or_else(|| self.named_among(word, in_zone))
        })
    }

    /// By its reference or its number.
    pub fn room(&self, word: &str) -> Option<Entity> {
        let is_numbered = word.trim_start().starts_with(|it: char| it.is_ascii_digit());
        self.of_sort(Sort::Room, word, || {
            self.numbered("room", number(word)).filter(|_| is_numbered)
        })
    }

    /// A room, or else that of whoever or whatever is named.
    pub fn place(&self, word: &str) -> Option<Entity> {
        if is_number(word) {
            return self.room(word);
        }
        let thing = (self.referred_to(word))
            .unwrap_or_else(|| self.creature_anywhere(word).or_else(|| self.object_near(word)));
        room_of(self.world, thing?)
    }

    /// Whose field a value has.
    pub fn thing(&self, value: &str) -> Option<Entity> {
        let value = value.trim();
        self.referred_to(value).unwrap_or_else(|| match value {
            "" => None,
            _ if is_number(value) => self.room(value),
            _ => (self.creature_here(value))
                .or_else(|| self.object_at_hand(value))
                .or_else(|| self.creature_near(value))
                .or_else(|| self.object_near(value)),
        })
    }

    fn zone_rooms(&self) -> impl Iterator<Item = Entity> {
        let here = self.here().filter(|&it| self.world.has::<Key>(it));
        let here = here.map(|it| vnum(self.world, it)).filter(|&it| it >= 0);
        let numbers =
            here.into_iter().flat_map(|it| (it - it % ZONE_SIZE..).take(ZONE_SIZE as usize));
        numbers.filter_map(|number| self.numbered("room", number))
    }
}
