//! Writes the game as it was at a tick, as a game folder.

use std::{fs, io, ops::ControlFlow, path::Path};

use mudhost_config::{Config, Folder};
use mudhost_content::folder::pack_home;
use mudhost_deploy::{HistoryReader, scripts_in};
use mudhost_engine::{ReplayEngine, redact};
use mudhost_journal::{Entry, Journal, Row, Turn};
use mudhost_model::library_path;
use mudhost_native::kept_path;
use mudhost_world::Changes;

use super::{
    ReplayContext,
    rerun::{NOTHING_RECORDED, Observer, anchor_before, rerun},
    when,
};

struct Until(u64);

impl Observer for Until {
    fn before(&mut self, _: &mut ReplayEngine, turn: &Turn) -> ControlFlow<()> {
        if turn.clock.tick >= self.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

pub fn write(context: &ReplayContext, tick: u64, into: &Path) -> Result<String, String> {
    let mut history = context.history("stage")?;
    let from = anchor_before(context, |turn| turn.clock.tick + 1 >= tick)?;
    let ending = rerun(context, &mut history, from, &mut Until(tick), context.progress)?;
    let mut replay_engine = ending.replay_engine.ok_or(NOTHING_RECORDED)?;
    let (began, clock) = (context.past.world_before(from)?.1, replay_engine.game().clock);
    if tick <= began.tick && from == 0 || !ending.was_stopped && clock.tick < tick {
        return Err(format!(
            "the journal does not hold tick {tick}; `mudhost replay` shows what it holds"
        ));
    }
    let folder = Folder::new(into);
    write_files(context, &mut replay_engine, &history, &folder)
        .map_err(|error| format!("cannot write in {}: {error}", into.display()))?;
    let left_out = context.strip(replay_engine.game());
    let changes: Changes = replay_engine.into_world().snapshot();
    let (mut journal, _) = Journal::open(&folder.state(), &Config::default().journal, false, 0)?;
    journal.append(&Row { clock, inputs: vec![Entry::Gap], changes, ..Row::default() })?;
    Ok(format!("Wrote the game as it was at {} to {}.{left_out}", when(clock), into.display()))
}

fn write_files(
    context: &ReplayContext,
    replay_engine: &mut ReplayEngine,
    history: &HistoryReader,
    to: &Folder,
) -> io::Result<()> {
    let put = |path: &str, bytes: &[u8]| {
        // A pack's own folder may be spelled with underscores, and its scripts' paths never are.
        let path = to.root().join(match path.splitn(3, '/').collect::<Vec<_>>()[..] {
            ["packs", home, rest] if rest.starts_with("scripts/") => {
                let home = pack_home(context.folder, home).map(|it| context.folder.show(&it));
                home.map_or(path.into(), |home| format!("{home}/{rest}"))
            }
            _ => path.to_owned(),
        });
        fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(path, bytes))
    };
    let registry = replay_engine.game().registry.clone();
    let redacted = redact(replay_engine.config(), &[&registry]);
    let mut config = redacted.complete(&Config::default()).map_err(io::Error::other)?;
    // So that it can run beside the game that it came from.
    (config.net.telnet, config.net.web) = ("127.0.0.1:0".into(), "127.0.0.1:0".into());
    put("mudhost.toml", toml::to_string(&config).map_err(io::Error::other)?.as_bytes())?;
    fs::create_dir_all(to.builds())?;
    // Only a library carries its own English.
    for file in &registry.catalogue.locales.files {
        put(&file.path, file.text.as_bytes())?;
    }
    for pack in &registry.packs {
        let (name, revision) = (pack.name(), &pack.revision);
        put(&format!("manifests/{name}.toml"), revision.manifest.source.text.as_bytes())?;
        if let Some(hash) = revision.hash() {
            let kept = kept_path(&history.builds, hash);
            let build = fs::read(&kept)?;
            match scripts_in(&kept).map(|sources| sources.files) {
                Some(files) => files.iter().try_for_each(|it| put(&it.path, it.text.as_bytes()))?,
                None => put(&library_path(name), &build)?,
            }
            fs::write(kept_path(&to.builds(), hash), build)?;
        }
        let surveyed = replay_engine.scan().and_then(|it| it.packs.get(name)).map(|it| &it.content);
        let mut contents = revision.content.iter().chain(surveyed);
        let files = contents.find(|it| it.hash == revision.content_hash).map(|it| &it.files);
        let sources = files.into_iter().flatten().flat_map(|file| &file.source);
        for source in sources.cloned().collect::<Vec<_>>() {
            put(&source.path, context.strip_file(replay_engine.game(), &source.text)?.as_bytes())?;
        }
        // Assets do not bear on the world, so the history has only their names.
        let assets = pack_home(context.folder, name).map(|home| home.join("assets"));
        for file in assets.into_iter().flat_map(walkdir::WalkDir::new).flatten() {
            if file.path().is_file() {
                put(&context.folder.show(file.path()), &fs::read(file.path())?)?;
            }
        }
    }
    Ok(())
}
