//! A client's socket, with or without TLS.

use std::{
    io::{self, Read, Write},
    net::TcpStream,
    path::Path,
    process::Command,
    sync::Arc,
};

use rustls::{
    ClientConfig, ClientConnection, RootCertStore, StreamOwned,
    crypto::ring,
    pki_types::{CertificateDer, pem::PemObject},
};

use super::{PATIENCE, Ran, Server};

pub enum Transport {
    Plain(TcpStream),
    Secure(Box<StreamOwned<ClientConnection, TcpStream>>),
}

impl Transport {
    #[track_caller]
    pub fn plain(address: &str) -> Self {
        Self::Plain(dial(address))
    }

    /// It trusts the one certificate.
    #[track_caller]
    pub fn secure(address: &str, certificate: &Path) -> Self {
        let mut trusted = RootCertStore::empty();
        trusted.add(CertificateDer::from_pem_file(certificate).unwrap()).unwrap();
        #[allow(deprecated, reason = "the server's provider, so that no other is built")]
        let config = ClientConfig::builder_with_provider(ring::default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_root_certificates(trusted)
            .with_no_client_auth();
        let tls = ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap());
        Self::Secure(StreamOwned::new(tls.unwrap(), dial(address)).into())
    }

    pub fn socket(&self) -> &TcpStream {
        match self {
            Self::Plain(socket) => socket,
            Self::Secure(stream) => &stream.sock,
        }
    }
}

#[track_caller]
fn dial(address: &str) -> TcpStream {
    let socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.set_nodelay(true).unwrap();
    socket
}

impl Read for Transport {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(socket) => socket.read(buffer),
            Self::Secure(stream) => stream.read(buffer),
        }
    }
}

impl Write for Transport {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(socket) => socket.write(bytes),
            Self::Secure(stream) => stream.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Plain(socket) => socket.flush(),
            Self::Secure(stream) => stream.flush(),
        }
    }
}

impl Server {
    /// Adds both TLS ports, with the certificate `live.crt`.
    pub fn with_tls(self) -> Self {
        self.make_certificate("live");
        let ports = self.set("tls.telnet", "127.0.0.1:0").set("tls.web", "127.0.0.1:0");
        ports.set("tls.certificate", "live.crt").set("tls.key", "live.key")
    }

    /// Writes `NAME.crt` and `NAME.key`.
    pub fn make_certificate(&self, name: &str) {
        let request = format!(
            "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN={name} \
             -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE \
             -keyout {name}.key -out {name}.crt"
        );
        let mut openssl = Command::new("openssl");
        Ran::of(openssl.args(request.split_whitespace()).current_dir(self.path(""))).succeeds();
    }

    /// `port` is as `status --json` names it.
    #[track_caller]
    pub fn dial(&self, port: &str) -> Transport {
        let status = self.status();
        let Some(address) = status[port].as_str() else { panic!("there is no {port}: {status}") };
        match port.starts_with("tls_") {
            true => Transport::secure(address, &self.path("live.crt")),
            false => Transport::plain(address),
        }
    }
}
