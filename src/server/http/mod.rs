//! MCP over streamable HTTP, without sessions, so that any replica can answer any call.

mod access;
mod listener;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_body_util::BodyExt;
use rmcp::model::ErrorCode;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::Handler;
use super::framing::Frame;
use super::inbound::{Arguments, Unreadable, weight};
use crate::input::json::JsonError;
use crate::input::limits::{BYTES_IN_FLIGHT, MESSAGE_BYTES};
pub(crate) use access::Access;

pub(crate) const HEALTH_PATH: &str = "/healthz";
const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "::1"];
const LOOPBACK_ORIGINS: [&str; 3] = ["http://localhost:*", "http://127.0.0.1:*", "http://[::1]:*"];
/// An oversize body is read this far and thrown away, since a client that is still sending cannot hear a refusal.
const DRAIN_BYTES: usize = 8 * MESSAGE_BYTES;

pub(crate) struct Settings {
    pub host: String,
    pub port: u16,
    pub path: String,
    pub allowed_hosts: Vec<String>,
    pub allowed_origins: Vec<String>,
    pub access: Access,
    /// For headers, for a body, for a stalled write and for an idle connection.
    pub timeout: Duration,
}

struct Site {
    path: String,
    access: Access,
    timeout: Duration,
    room: Arc<Semaphore>,
    mcp: StreamableHttpService<Handler, NeverSessionManager>,
}

fn json_response(status: StatusCode, body: String) -> Response {
    (status, [(header::CONTENT_TYPE, "application/json")], body).into_response()
}

fn refusal(status: StatusCode, unreadable: &Unreadable) -> Response {
    let id = match unreadable.ids.as_slice() {
        [only] => only,
        _ => &Value::Null,
    };
    json_response(status, unreadable.reply(id))
}

/// A refusal that comes before the message is read.
fn turn_away(status: StatusCode, message: &str) -> Response {
    let mut response = refusal(status, &Unreadable::new(None, ErrorCode::INVALID_REQUEST, message));
    let advice = match status {
        StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
        StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "1"),
        _ => (header::CONNECTION, "close"),
    };
    response.headers_mut().insert(advice.0, header::HeaderValue::from_static(advice.1));
    response
}

/// Reads a body, taking room for it as it grows. Without room it is read to its end and dropped.
async fn read_body(mut body: Body, room: &Arc<Semaphore>) -> Result<(Frame, OwnedSemaphorePermit), Response> {
    let (mut frame, mut length) = (Frame::default(), 0);
    let mut share = room.clone().try_acquire_many_owned(weight(0)).ok();
    while length < DRAIN_BYTES
        && let Some(piece) = body.frame().await
    {
        let bytes = piece
            .map_err(|_| turn_away(StatusCode::BAD_REQUEST, "The body was cut short."))?
            .into_data()
            .unwrap_or_default();
        length += bytes.len();
        share = share.and_then(|mut share| {
            share.merge(room.clone().try_acquire_many_owned(weight(length) - share.num_permits() as u32).ok()?);
            Some(share)
        });
        if share.is_some() { frame.push(&bytes) } else { frame = Frame::default() }
    }
    match (&frame.overflow, share) {
        (_, None) => Err(turn_away(
            StatusCode::SERVICE_UNAVAILABLE,
            "The server has too many calls in flight. Try again in a second.",
        )),
        (Some(skim), _) => Err(refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            &Unreadable::new(skim.id(), ErrorCode::INVALID_REQUEST, JsonError::TooLarge),
        )),
        (None, Some(share)) => Ok((frame, share)),
    }
}

async fn endpoint(site: &Site, request: Request) -> Result<Response, Response> {
    if !site.access.admits(request.headers()) {
        return Err(turn_away(
            StatusCode::UNAUTHORIZED,
            "Send the server's token in the header \"Authorization: Bearer TOKEN\".",
        ));
    }
    if request.method() != Method::POST {
        return Ok(site.mcp.handle(request).await.into_response());
    }
    let (mut parts, body) = request.into_parts();
    let too_slow = |_| turn_away(StatusCode::REQUEST_TIMEOUT, "The body did not arrive in time.");
    let (frame, share) = tokio::time::timeout(site.timeout, read_body(body, &site.room)).await.map_err(too_slow)??;
    let message = frame.read();
    parts.headers.remove(header::CONTENT_LENGTH);
    match message {
        Ok(message) => {
            let envelope = Body::from(message.envelope.to_string());
            parts.extensions.insert(Arguments::new(message, Some(share)));
            Ok(site.mcp.handle(Request::from_parts(parts, envelope)).await.into_response())
        }
        Err(unreadable) => {
            // rmcp still judges the headers, and its refusal comes first.
            let judged = site.mcp.handle(Request::from_parts(parts, Body::empty())).await;
            Err(if judged.status() == StatusCode::BAD_REQUEST {
                refusal(StatusCode::BAD_REQUEST, &unreadable)
            } else {
                judged.into_response()
            })
        }
    }
}

async fn answer(State(site): State<Arc<Site>>, request: Request) -> Response {
    match request.uri().path() {
        HEALTH_PATH => json_response(
            StatusCode::OK,
            json!({ "status": "ok", "transport": "http", "endpoint": site.path, "sessions": 0 }).to_string(),
        ),
        path if path == site.path => endpoint(&site, request).await.unwrap_or_else(|refusal| refusal),
        _ => json_response(
            StatusCode::NOT_FOUND,
            json!({ "error": format!("Not found. The MCP endpoint is {}.", site.path) }).to_string(),
        ),
    }
}

impl Site {
    fn new(handler: Handler, settings: Settings) -> Self {
        let is_wildcard = settings.host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_unspecified());
        let own_host = (!is_wildcard).then_some(settings.host);
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .with_allowed_hosts(
                LOOPBACK_HOSTS.map(String::from).into_iter().chain(own_host).chain(settings.allowed_hosts),
            )
            .with_allowed_origins(LOOPBACK_ORIGINS.map(String::from).into_iter().chain(settings.allowed_origins));
        Self {
            path: settings.path,
            access: settings.access,
            timeout: settings.timeout,
            room: Arc::new(Semaphore::new(BYTES_IN_FLIGHT)),
            mcp: StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config),
        }
    }
}

async fn bind(Settings { host, port, access, .. }: &Settings) -> io::Result<TcpListener> {
    let cannot = |error: io::Error| {
        io::Error::other(format!("Cannot listen on {host}, port {port}: {error}. Choose another --host or --port."))
    };
    let addresses: Vec<_> = tokio::net::lookup_host((host.as_str(), *port)).await.map_err(cannot)?.collect();
    if !access.may_listen_on(&addresses) {
        return Err(io::Error::other(format!(
            "{host} can be reached from other machines. Set CT_MCP_TOKEN to require a bearer token, or pass --no-auth to let anyone call."
        )));
    }
    TcpListener::bind(addresses.as_slice()).await.map_err(cannot)
}

/// Serves until a signal comes, and then finishes the calls in flight.
pub(crate) fn serve(handler: Handler, settings: Settings) -> io::Result<()> {
    super::runtime()?.block_on(async {
        let (listener, shutdown) = (bind(&settings).await?, super::shutdown_signal()?);
        tracing::info!(
            "ct-mcp {} is serving on http://{}{}",
            env!("CARGO_PKG_VERSION"),
            listener.local_addr()?,
            settings.path
        );
        let timeout = settings.timeout;
        let routes = axum::Router::new().fallback(answer).with_state(Arc::new(Site::new(handler, settings)));
        listener::run(listener, routes, timeout, shutdown).await;
        Ok(())
    })
}
