//! Accepts connections, bounds their number and their patience, and drains them on a signal.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use crate::input::limits::CONNECTIONS;

const TOO_MANY: &[u8] = b"HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-type: application/json\r\n\r\n\
    {\"error\":\"The server has too many connections. Try again in a second.\"}";
const PAUSE: Duration = Duration::from_millis(100);

async fn turn_away(mut stream: TcpStream) -> io::Result<()> {
    stream.write_all(TOO_MANY).await?;
    stream.shutdown().await?;
    // Closing with the request unread would reset the connection before the client saw why.
    while stream.read(&mut [0; 4096]).await? > 0 {}
    Ok(())
}

pub(super) async fn run(
    listener: TcpListener,
    routes: axum::Router,
    timeout: Duration,
    shutdown: impl Future<Output = ()>,
) {
    let (graceful, room) = (GracefulShutdown::new(), Arc::new(Semaphore::new(CONNECTIONS)));
    let mut http = http1::Builder::new();
    // The wait for a request's headers is also how long an idle connection is kept.
    http.timer(TokioTimer::new()).header_read_timeout(timeout);
    let mut shutdown = std::pin::pin!(shutdown);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut shutdown => break,
        };
        // Out of file descriptors, most likely. Some will soon be free.
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(PAUSE).await;
            continue;
        };
        let Ok(place) = room.clone().try_acquire_owned() else {
            tokio::spawn(tokio::time::timeout(PAUSE, turn_away(stream)));
            continue;
        };
        // Only speed depends on this.
        let _ = stream.set_nodelay(true);
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(timeout));
        let connection = graceful
            .watch(http.serve_connection(TokioIo::new(Box::pin(stream)), TowerToHyperService::new(routes.clone())));
        tokio::spawn(async move { drop((connection.await, place)) });
    }
    drop(listener);
    if tokio::time::timeout(timeout, graceful.shutdown()).await.is_err() {
        tracing::warn!("Some connections did not finish before the shutdown.");
    }
}
