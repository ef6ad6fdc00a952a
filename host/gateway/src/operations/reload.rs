//! Reads the config again, when its files change, on SIGHUP, or when an admin asks.

use std::{fs, rc::Rc};

use mudhost_config::{CONFIG_FILES, Config, Folder};
use tokio::{signal::unix::Signal, time::sleep};

use super::{Operations, POLL};

const UNCHANGED: &str = "The config is unchanged.";

/// The contents of `mudhost.toml` and of `.env`.
type Files = [Option<Vec<u8>>; 2];

/// The watcher and `@config` share this, or the one would miss a return to what only it last saw.
pub(super) struct LastRead {
    /// `None` if they may have changed while they were read.
    files: Option<Files>,
    /// Which of them the settings in force came from.
    in_use: [bool; 2],
}

impl LastRead {
    pub(super) fn at_start(folder: &Folder) -> Self {
        Self { files: None, in_use: with_text(&read_files(folder)) }
    }

    /// The name of a file whose settings would give way to the defaults, which might open a
    /// closed game or delete its backups. An editor on a full disk leaves an empty file.
    fn gone(&self, now: &Files) -> Option<&'static str> {
        (0..2).find(|&it| self.in_use[it] && !with_text(now)[it]).map(|it| CONFIG_FILES[it])
    }
}

fn with_text(files: &Files) -> [bool; 2] {
    files.each_ref().map(|file| file.as_ref().is_some_and(|bytes| !bytes.is_empty()))
}

fn read_files(folder: &Folder) -> Files {
    let paths = CONFIG_FILES.map(|name| folder.root().join(name));
    // Reading a named pipe would wait for ever.
    paths.map(|path| path.is_file().then(|| fs::read(path).ok()).flatten())
}

impl Operations {
    pub(super) async fn watch_config(self: Rc<Self>) {
        let mut seen = read_files(&self.folder);
        loop {
            sleep(POLL).await;
            let _pass = self.gateway.gates.operations.enter().await;
            let mut last = self.configuring.lock().await;
            // A file that is being written may be valid and still lack half its keys.
            let is_steady = std::mem::replace(&mut seen, read_files(&self.folder)) == seen;
            if !is_steady || last.files.as_ref() == Some(&seen) {
                continue;
            }
            self.reload_unasked(&mut last, seen.clone()).await;
        }
    }

    /// A closed terminal sends this signal too, so it is not taken for an admin's wish.
    pub(super) async fn reload_on_hangup(self: Rc<Self>, mut hangup: Signal) {
        while hangup.recv().await.is_some() {
            let _pass = self.gateway.gates.operations.enter().await;
            tracing::info!("reading the config again, on SIGHUP");
            self.reload_unasked(&mut *self.configuring.lock().await, read_files(&self.folder))
                .await;
        }
    }

    async fn reload_unasked(&self, last: &mut LastRead, seen: Files) {
        let (Ok(news) | Err(news)) = if let Some(file) = last.gone(&seen) {
            last.files = Some(seen);
            let news =
                format!("{file} has gone or is empty. The config stays as it is until `@config`.");
            tracing::warn!("{news}");
            Ok(news)
        } else {
            self.reload(last).await
        };
        if news != UNCHANGED {
            self.tell_admins(&news);
        }
    }

    /// A new binary starts from the files, so this refuses what a reload would not let in. It
    /// leaves a config that it cannot read to that binary, which may know more keys.
    pub async fn vet_config(&self) -> Result<(), String> {
        let last = self.configuring.lock().await;
        if let Some(file) = last.gone(&read_files(&self.folder)) {
            return Err(format!(
                "{file} has gone or is empty; put it back, or use `@config` to go on without it"
            ));
        }
        if Config::load(&self.folder, &self.reloading.flags).is_ok() {
            self.try_reload().await.map_err(|why| format!("the config is refused: {why}"))?;
        }
        Ok(())
    }

    pub(super) async fn reload_config(&self) -> Result<String, String> {
        self.reload(&mut *self.configuring.lock().await).await
    }

    /// All the keys that can change take effect, or none does.
    async fn reload(&self, last: &mut LastRead) -> Result<String, String> {
        let files = read_files(&self.folder);
        let result = self.try_reload().await;
        if result.is_ok() {
            last.in_use = with_text(&files);
        }
        last.files = (read_files(&self.folder) == files).then_some(files);
        match &result {
            Ok(news) if news == UNCHANGED => {}
            Ok(news) => tracing::info!("{news}"),
            Err(why) => tracing::warn!("the config is refused: {why}"),
        }
        result.map_err(|why| format!("The config is refused, and the old one goes on: {why}"))
    }

    async fn try_reload(&self) -> Result<String, String> {
        let running = self.gateway.config();
        let written = Config::load(&self.folder, &self.reloading.flags)?;
        let live = written.without_restart(&running);
        let (changed, waiting) = (live.keys_that_differ(&running), written.keys_that_differ(&live));
        let mut news = Vec::new();
        if !changed.is_empty() {
            let text = toml::to_string(&live).map_err(|error| error.to_string())?;
            self.gateway.configure_world(text).await.map_err(|_| "the game is stopping")??;
            (self.reloading.on_config)(&live);
            self.gateway.reconfigure(live);
            news.push(format!("The config has changed: {}.", changed.join(", ")));
        }
        if !waiting.is_empty() {
            news.push(format!("Use `@restart` to change: {}.", waiting.join(", ")));
        }
        Ok(if news.is_empty() { UNCHANGED.into() } else { news.join(" ") })
    }
}
