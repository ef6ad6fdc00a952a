//! The relay's own process: a handshake for each client, and then bytes both ways.

use std::{
    io::{self, ErrorKind},
    net::IpAddr,
    os::fd::{AsFd, OwnedFd},
    rc::Rc,
    time::Duration,
};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, Interest},
    net::{
        TcpStream, UnixStream,
        unix::{ReadHalf, WriteHalf},
    },
    signal::unix::{SignalKind, signal},
    task::{LocalSet, spawn_local},
    time::{Instant, sleep, sleep_until, timeout},
};
use tokio_rustls::TlsAcceptor;

use super::channel::Channel;
use crate::net::{HANDSHAKE_LIMIT, LINGER, Pem};

const CHUNK_BYTES: usize = 4096;

/// Runs as the child of a gateway, whose socket is standard input.
pub fn run() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let connections = LocalSet::new();
    connections.block_on(&runtime, take_clients())?;
    runtime.block_on(connections);
    Ok(())
}

async fn take_clients() -> io::Result<()> {
    // SIGHUP asks the gateway to read its config, and `systemctl kill` sends it to every process.
    let _caught = signal(SignalKind::hangup())?;
    let channel = Rc::new(Channel::new(io::stdin().as_fd().try_clone_to_owned()?)?);
    let mut in_use: Option<(Pem, TlsAcceptor)> = None;
    while let Some(((peer, pem), sockets)) = channel.receive::<(IpAddr, Pem)>().await {
        let acceptor = match in_use.take() {
            Some((old, acceptor)) if old == pem => acceptor,
            _ => pem.acceptor().map_err(io::Error::other)?,
        };
        in_use = Some((pem, acceptor.clone()));
        // Fewer come when this process is out of descriptors.
        let Ok(sockets) = <[OwnedFd; 2]>::try_from(sockets) else { continue };
        let channel = channel.clone();
        spawn_local(async move {
            if let Err(error) = serve(acceptor, sockets).await {
                let report = format!("the TLS handshake of {peer} failed: {error}");
                let _ = timeout(Duration::ZERO, channel.send(&report, &[])).await;
            }
        });
    }
    Ok(())
}

/// The error is the handshake's.
async fn serve(acceptor: TlsAcceptor, [client, gateway]: [OwnedFd; 2]) -> io::Result<()> {
    let (client, mut gateway) =
        (TcpStream::from_std(client.into())?, UnixStream::from_std(gateway.into())?);
    let (from_gateway, to_gateway) = gateway.split();
    let client = tokio::select! {
        // Boxed, so that its memory is given back once the client is in.
        done = Box::pin(timeout(HANDSHAKE_LIMIT, acceptor.accept(client))) => done??,
        () = async { has_closed(&from_gateway).await; sleep(LINGER).await } => return Ok(()),
    };
    let (from_client, to_client) = tokio::io::split(client);
    let _ =
        tokio::try_join!(pass_input(from_client, to_gateway), pass_output(from_gateway, to_client));
    Ok(())
}

/// An error ends the connection, which the gateway then knows to have been cut.
async fn pass_input(
    mut client: impl AsyncRead + Unpin,
    mut gateway: WriteHalf<'_>,
) -> io::Result<()> {
    let mut chunk = [0; CHUNK_BYTES];
    loop {
        match client.read(&mut chunk).await {
            Ok(length @ 1..) => gateway.write_all(&chunk[..length]).await?,
            // Many clients close TLS without saying so.
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error),
            _ => return gateway.shutdown().await,
        }
    }
}

/// Once the gateway has closed, the client has only so long to take the rest and to hang up.
async fn pass_output(
    mut gateway: ReadHalf<'_>,
    mut client: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let (mut chunk, mut deadline) = ([0; CHUNK_BYTES], None);
    loop {
        let length = gateway.read(&mut chunk).await.unwrap_or(0);
        let write = async {
            client.write_all(&chunk[..length]).await?;
            if length == 0 { client.shutdown().await } else { client.flush().await }
        };
        let too_late = async {
            has_closed(&gateway).await;
            sleep_until(*deadline.get_or_insert_with(|| Instant::now() + LINGER)).await;
        };
        let written = tokio::select! {
            biased;
            written = write => written,
            () = too_late => return Err(ErrorKind::TimedOut.into()),
        };
        if written.is_err() {
            // The lines that the client did send are still passed on.
            return Ok(());
        } else if length == 0 {
            sleep(LINGER).await;
            return Err(ErrorKind::TimedOut.into());
        }
    }
}

/// Waits until the gateway will write no more, even while some of what it wrote is unread.
async fn has_closed(gateway: &ReadHalf<'_>) {
    // No urgent data ever comes, so only a close ends this wait.
    let _ = gateway.ready(Interest::PRIORITY).await;
}
