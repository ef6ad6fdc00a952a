//! Fills in the data files that take text from a catalogue. All that follows sees plain data.

use std::{collections::HashMap, sync::Arc};

use mudhost_language::{Locales, Messages};
use mudhost_model::{DataFile, data::references, spelling};
use mudhost_pack_api::Fallback;

#[derive(Default)]
pub struct Translator {
    pub locales: Arc<Locales>,
    messages: HashMap<String, Messages>,
    /// By path, each with the hash of what it was made from.
    done: HashMap<String, (blake3::Hash, Arc<DataFile>)>,
}

impl Translator {
    pub fn set_locales(&mut self, locales: Locales) {
        if *self.locales != locales {
            *self = Self { locales: locales.into(), ..Self::default() };
        }
    }

    pub fn translate(&mut self, pack: &str, file: Arc<DataFile>) -> Arc<DataFile> {
        let Some(source) = file.source.as_ref().ok().filter(|_| file.has_references()) else {
            return file;
        };
        if let Some((_, done)) = self.done.get(&file.path).filter(|(hash, _)| *hash == file.hash) {
            return done.clone();
        }
        let messages = self
            .messages
            .entry(pack.into())
            .or_insert_with(|| Messages::of_files(pack, &self.locales));
        let filled = references::fill_in(source, |id| {
            messages.format(id, &[], Fallback::IfMissing).ok_or_else(|| {
                let hint = spelling::hint(id, messages.keys().map(|(key, _)| key));
                format!("no file in packs/{pack}/locales/en/ has a message `{id}`{hint}")
            })
        });
        let done = Arc::new(DataFile::new(filled));
        self.done.insert(file.path.clone(), (file.hash, done.clone()));
        done
    }
}
