//! Houses. `etc/hcontrol` is a row of C structs, and each house has a file of objects.

use super::{House, Reader, entries};

const MOST_GUESTS: usize = 10;

/// Where a struct's fields are, which depends on the sizes of a room's number and of a `long`.
struct Layout {
    size: usize,
    room_size: usize,
    long_size: usize,
    /// The number of guests follows it, and then the guests.
    owner: usize,
}

const LAYOUTS: [Layout; 4] = [
    Layout { size: 192, room_size: 2, long_size: 8, owner: 24 },
    Layout { size: 200, room_size: 4, long_size: 8, owner: 32 },
    Layout { size: 100, room_size: 2, long_size: 4, owner: 16 },
    Layout { size: 104, room_size: 4, long_size: 4, owner: 20 },
];

struct Control {
    room: u32,
    owner: i64,
    guests: Vec<i64>,
}

impl Layout {
    fn read(&self, record: &[u8]) -> Option<Control> {
        let int = |at: usize, size: usize| {
            Some(
                record
                    .get(at..at + size)?
                    .iter()
                    .rev()
                    .fold(0, |all: i64, &it| all << 8 | i64::from(it)),
            )
        };
        let long = |index: usize| int(self.owner + index * self.long_size, self.long_size);
        let (exit, guests) =
            (int(2 * self.room_size, 2)?, int(self.owner + self.long_size, 4)? as usize);
        if record.len() < self.size || exit > 11 || guests > MOST_GUESTS {
            return None;
        }
        let guests = (2..2 + guests).map(long).collect::<Option<_>>()?;
        Some(Control { room: int(0, self.room_size)? as u32, owner: long(0)?, guests })
    }
}

impl Reader<'_> {
    pub(super) fn houses(&mut self) -> Vec<House> {
        let bytes = self.bytes(&self.path("etc/hcontrol")).unwrap_or_default();
        let read = |it: &Layout| {
            bytes.chunks(it.size).map(|record| it.read(record)).collect::<Option<Vec<_>>>()
        };
        let controls = LAYOUTS.iter().find_map(read).unwrap_or_else(|| {
            self.report.note("houses whose format is unknown", "etc/hcontrol");
            Vec::new()
        });
        let (mut houses, mut files) = (Vec::<House>::new(), entries(&self.path("house")));
        let mut rooms = std::collections::BTreeSet::new();
        for Control { room, owner, guests } in
            controls.into_iter().filter(|it| rooms.insert(it.room))
        {
            let owner = self.names.get(&owner).filter(|_| self.world.rooms.contains_key(&room));
            let Some(owner) = owner.cloned() else {
                self.report.note("houses whose room or owner is gone", format!("room-{room}"));
                continue;
            };
            let guests = guests.iter().filter_map(|it| self.names.get(it).cloned()).collect();
            let path = self.path(&format!("house/{room}.house"));
            files.retain(|it| *it != path);
            houses.push(House { room, owner, guests, things: self.things(&path) });
        }
        files.retain(|it| it.extension().is_some_and(|it| it == "house"));
        files
            .iter()
            .for_each(|it| self.report.note("contents of houses that nobody owns", self.shown(it)));
        houses
    }
}
