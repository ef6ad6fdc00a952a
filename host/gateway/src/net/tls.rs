//! The game's certificate, read again when its files change.

use std::{
    cell::{Cell, RefCell},
    fs::File,
    io::ErrorKind,
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::Arc,
};

use mudhost_config::{Folder, Tls};
use tokio_rustls::{
    TlsAcceptor,
    rustls::{
        ServerConfig,
        crypto::ring,
        pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    },
};

/// For each file: its inode, its length, and when it last changed.
type FileVersions = [Option<(u64, u64, i64, i64)>; 2];

pub struct Certificate {
    /// The chain and the key.
    files: [PathBuf; 2],
    stamp: Cell<FileVersions>,
    acceptor: RefCell<TlsAcceptor>,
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
            (false, chain, key) => {
                let files = [chain, key].map(|file| folder.root().join(file));
                let stamp = stamp(&files).into();
                Ok(Some(Self { acceptor: read(&files)?.into(), files, stamp }))
            }
        }
    }

    /// From the files as they are; or, while they are no good, as they last were.
    pub fn acceptor(&self) -> TlsAcceptor {
        let now = stamp(&self.files);
        if self.stamp.replace(now) != now {
            match read(&self.files) {
                Ok(acceptor) => {
                    tracing::info!("read the changed certificate {}", self.files[0].display());
                    self.acceptor.replace(acceptor);
                }
                Err(why) => tracing::warn!("{why}; the old certificate stays in use"),
            }
        }
        self.acceptor.borrow().clone()
    }
}

fn stamp(files: &[PathBuf; 2]) -> FileVersions {
    files.each_ref().map(|file| {
        file.metadata().ok().map(|it| (it.ino(), it.len(), it.ctime(), it.ctime_nsec()))
    })
}

fn read([chain_file, key_file]: &[PathBuf; 2]) -> Result<TlsAcceptor, String> {
    let (chain_name, key_name) = (chain_file.display(), key_file.display());
    for (setting, file) in [("tls.certificate", chain_file), ("tls.key", key_file)] {
        if File::open(file).is_err_and(|error| error.kind() == ErrorKind::PermissionDenied) {
            return Err(format!(
                "the user who runs the game may not read `{setting}`, {}; copy it to where they \
                 may, as docs/clients.md shows under TLS",
                file.display()
            ));
        }
    }
    let chain: Vec<_> = CertificateDer::pem_file_iter(chain_file)
        .and_then(Iterator::collect)
        .map_err(|error| format!("cannot read `tls.certificate`, {chain_name}: {error}"))?;
    if chain.is_empty() {
        return Err(format!("`tls.certificate`, {chain_name}, holds no certificate in PEM form"));
    }
    let key = PrivateKeyDer::from_pem_file(key_file)
        .map_err(|error| format!("cannot read a PEM key from `tls.key`, {key_name}: {error}"))?;
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds in seconds")]
    let config = ServerConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .and_then(|it| it.with_no_client_auth().with_single_cert(chain, key));
    let config = config.map_err(|error| {
        format!("cannot use the key {key_name} with the certificate {chain_name}: {error}")
    })?;
    Ok(Arc::new(config).into())
}
