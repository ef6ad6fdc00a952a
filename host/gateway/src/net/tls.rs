//! The game's certificate, read again when its files change.

use std::{
    cell::{Cell, RefCell},
    fs::File,
    io::{self, ErrorKind, Read},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use mudhost_config::{Folder, Tls};
use serde::{Deserialize, Serialize};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::ring,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

/// Both files go to the relay in one packet.
pub const MAX_FILE_BYTES: usize = 64 << 10;

/// For each file: its inode, its length, and when it last changed.
type FileVersions = [Option<(u64, u64, i64, i64)>; 2];

/// The text of the two files.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Pem {
    chain: String,
    key: String,
}

pub struct Certificate {
    /// The chain and the key.
    files: [PathBuf; 2],
    stamp: Cell<FileVersions>,
    pem: RefCell<Pem>,
}

impl Certificate {
    /// `None` if no port uses TLS.
    pub fn load(folder: &Folder, tls: &Tls) -> Result<Option<Self>, String> {
        match (tls.telnet.is_empty() && tls.web.is_empty(), &*tls.certificate, &*tls.key) {
            (true, "", "") => Ok(None),
            (true, ..) => {
                Err("a certificate is set, but no port uses it; set `tls.telnet` or `tls.web`"
                    .into())
            }
            (false, "", _) | (false, _, "") => {
                Err("a TLS port needs both `tls.certificate` and `tls.key`".into())
            }
            (false, ..) => {
                let files = files(folder, tls);
                let stamp = stamp(&files).into();
                Ok(Some(Self { pem: read(&files)?.into(), files, stamp }))
            }
        }
    }

    /// Goes on with what was in use, whatever has become of the files.
    pub fn restore(folder: &Folder, tls: &Tls, pem: Pem) -> Self {
        Self { files: files(folder, tls), stamp: Cell::default(), pem: pem.into() }
    }

    /// The files as they are; or, while they are no good, as they last were.
    pub fn current(&self) -> Pem {
        let now = stamp(&self.files);
        if self.stamp.replace(now) != now {
            match read(&self.files) {
                Ok(pem) if pem == *self.pem.borrow() => {}
                Ok(pem) => {
                    tracing::info!("read the changed certificate {}", self.files[0].display());
                    self.pem.replace(pem);
                }
                Err(why) => tracing::warn!("{why}; the old certificate stays in use"),
            }
        }
        self.pem.borrow().clone()
    }
}

fn files(folder: &Folder, tls: &Tls) -> [PathBuf; 2] {
    [&tls.certificate, &tls.key].map(|file| folder.root().join(file))
}

fn stamp(files: &[PathBuf; 2]) -> FileVersions {
    files.each_ref().map(|file| {
        file.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
    })
}

fn read([chain, key]: &[PathBuf; 2]) -> Result<Pem, String> {
    let pem = Pem { chain: read_file("tls.certificate", chain)?, key: read_file("tls.key", key)? };
    pem.acceptor_named(&chain.to_string_lossy(), &key.to_string_lossy())?;
    Ok(pem)
}

fn read_file(setting: &str, file: &Path) -> Result<String, String> {
    let (name, mut bytes) = (file.display(), Vec::new());
    let mut read = || -> io::Result<_> {
        // Opening a named pipe would wait for ever.
        if !file.metadata()?.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        File::open(file)?.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes)
    };
    match read() {
        // PEM itself is ASCII, and ignores what is around it.
        Ok(..=MAX_FILE_BYTES) => {
            Ok(bytes.into_iter().filter(u8::is_ascii).map(char::from).collect())
        }
        Ok(_) => Err(format!("`{setting}`, {name}, is over {} KiB", MAX_FILE_BYTES >> 10)),
        Err(error) if error.kind() == ErrorKind::PermissionDenied => Err(format!(
            "the user who runs the game may not read `{setting}`, {name}; copy it to where they \
             may, as docs/clients.md shows under TLS"
        )),
        Err(error) => Err(format!("cannot read `{setting}`, {name}: {error}")),
    }
}

impl Pem {
    pub fn acceptor(&self) -> Result<TlsAcceptor, String> {
        self.acceptor_named("in use", "in use")
    }

    fn acceptor_named(&self, chain_name: &str, key_name: &str) -> Result<TlsAcceptor, String> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(self.chain.as_bytes())
            .collect::<Result<_, _>>()
            .map_err(|error| format!("cannot read `tls.certificate`, {chain_name}: {error}"))?;
        if chain.is_empty() {
            return Err(format!(
                "`tls.certificate`, {chain_name}, holds no certificate in PEM form"
            ));
        }
        let key = PrivateKeyDer::from_pem_slice(self.key.as_bytes()).map_err(|error| {
            format!("cannot read a PEM key from `tls.key`, {key_name}: {error}")
        })?;
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but builds in seconds"
        )]
        let config = ServerConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(chain, key));
        let config = config.map_err(|error| {
            format!("cannot use the key {key_name} with the certificate {chain_name}: {error}")
        })?;
        Ok(Arc::new(config).into())
    }
}
