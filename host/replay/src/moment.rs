//! Writes the game as it was at a tick, as a game folder.

use std::{fs, io, ops::ControlFlow, path::Path};

use mudhost_config::{Config, Folder};
use mudhost_content::folder::pack_home;
use mudhost_deploy::Shelf;
use mudhost_engine::{Understudy, redact};
use mudhost_journal::{Entry, Journal, Row, Turn};
use mudhost_model::library_path;
use mudhost_native::kept_path;
use mudhost_world::Changes;

use super::{
    Studio,
    rerun::{Audience, NOTHING_RECORDED, anchor_before, rerun},
    when,
};

struct Until(u64);

impl Audience for Until {
    fn before(&mut self, _: &mut Understudy, turn: &Turn) -> ControlFlow<()> {
        if turn.clock.tick >= self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub fn write(studio: &Studio, tick: u64, into: &Path) -> Result<String, String> {
    let mut shelf = studio.shelf("stage")?;
    let from = anchor_before(studio, |turn| turn.clock.tick + 1 >= tick)?;
    let ending = rerun(studio, &mut shelf, from, &mut Until(tick), studio.progress)?;
    let mut understudy = ending.understudy.ok_or(NOTHING_RECORDED)?;
    let (began, clock) = (studio.past.world_before(from)?.1, understudy.game().clock);
    if tick <= began.tick && from == 0 || !ending.was_stopped && clock.tick < tick {
        return Err(format!(
            "the journal does not hold tick {tick}; `mudhost replay` shows what it holds"
        ));
    }
    let folder = Folder::new(into);
    write_files(studio, &mut understudy, &shelf, &folder)
        .map_err(|error| format!("cannot write in {}: {error}", into.display()))?;
    let left_out = studio.strip(understudy.game());
    let changes: Changes = understudy.into_world().snapshot();
    let (mut journal, _) = Journal::open(&folder.state(), &Config::default().journal, false, 0)?;
    journal.append(&Row { clock, inputs: vec![Entry::Gap], changes, ..Row::default() })?;
    Ok(format!("Wrote the game as it was at {} to {}.{left_out}", when(clock), into.display()))
}

fn write_files(
    studio: &Studio,
    understudy: &mut Understudy,
    shelf: &Shelf,
    to: &Folder,
) -> io::Result<()> {
    let put = |path: &str, bytes: &[u8]| {
        let path = to.root().join(path);
        fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes))
    };
    let registry = understudy.game().registry.clone();
    let disclosed = redact(understudy.config(), &[&registry]);
    let mut config = disclosed.complete(&Config::default()).map_err(io::Error::other)?;
    // So that it can run beside the game that it came from.
    [&mut config.net.telnet, &mut config.net.web].into_iter().for_each(|it| it.set_port(0));
    put("mudhost.toml", toml::to_string(&config).map_err(io::Error::other)?.as_bytes())?;
    fs::create_dir_all(to.builds())?;
    for pack in &registry.packs {
        let (name, revision) = (pack.name(), &pack.revision);
        put(&format!("manifests/{name}.toml"), revision.manifest.source.text.as_bytes())?;
        if let Some(hash) = revision.hash() {
            let library = fs::read(kept_path(&shelf.builds, hash))?;
            put(&library_path(name), &library)?;
            fs::write(kept_path(&to.builds(), hash), library)?;
        }
        let surveyed = understudy.survey().and_then(|it| it.packs.get(name)).map(|it| &it.content);
        let mut contents = revision.content.iter().chain(surveyed);
        let files = contents.find(|it| it.hash == revision.content_hash).map(|it| &it.files);
        for source in files.into_iter().flatten().flat_map(|file| &file.source) {
            put(&source.path, source.text.as_bytes())?;
        }
        // Assets do not bear on the world, so the history has only their names.
        let assets = pack_home(studio.folder, name).map(|home| home.join("assets"));
        for file in assets.into_iter().flat_map(walkdir::WalkDir::new).flatten() {
            if file.path().is_file() {
                put(&studio.folder.show(file.path()), &fs::read(file.path())?)?;
            }
        }
    }
    Ok(())
}
