//! MCP over streamable HTTP, without sessions, so that any replica can answer any call.

use std::io;
use std::sync::Arc;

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

use super::Handler;
use super::framing::Frame;
use super::inbound::{Arguments, Unreadable};
use crate::input::json::JsonError;
use crate::input::limits::MESSAGE_BYTES;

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
}

struct Site {
    path: String,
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

async fn read_body(mut body: Body) -> Result<Frame, Response> {
    let (mut frame, mut length) = (Frame::default(), 0);
    while length < DRAIN_BYTES
        && let Some(piece) = body.frame().await
    {
        let piece = piece.map_err(|_| {
            refusal(StatusCode::BAD_REQUEST, &Unreadable::new(None, ErrorCode::PARSE_ERROR, "The body was cut short."))
        })?;
        let bytes = piece.into_data().unwrap_or_default();
        length += bytes.len();
        frame.push(&bytes);
    }
    match &frame.overflow {
        Some(skim) => Err(refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            &Unreadable::new(skim.id(), ErrorCode::INVALID_REQUEST, JsonError::TooLarge),
        )),
        None => Ok(frame),
    }
}

async fn endpoint(site: &Site, request: Request) -> Result<Response, Response> {
    if request.method() != Method::POST {
        return Ok(site.mcp.handle(request).await.into_response());
    }
    let (mut parts, body) = request.into_parts();
    let message = read_body(body).await?.read();
    parts.headers.remove(header::CONTENT_LENGTH);
    match message {
        Ok(message) => {
            parts.extensions.insert(Arguments::new(message.arguments));
            Ok(site
                .mcp
                .handle(Request::from_parts(parts, Body::from(message.envelope.to_string())))
                .await
                .into_response())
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
            mcp: StreamableHttpService::new(move || Ok(handler.clone()), Arc::default(), config),
        }
    }
}

pub(crate) fn serve(handler: Handler, settings: Settings) -> io::Result<()> {
    super::runtime()?.block_on(async {
        let listener = TcpListener::bind((settings.host.as_str(), settings.port)).await.map_err(|error| {
            io::Error::other(format!(
                "Cannot listen on {}, port {}: {error}. Choose another --host or --port.",
                settings.host, settings.port
            ))
        })?;
        tracing::info!(
            "ct-mcp {} is serving on http://{}{}",
            env!("CARGO_PKG_VERSION"),
            listener.local_addr()?,
            settings.path
        );
        let site = Arc::new(Site::new(handler, settings));
        axum::serve(listener, axum::Router::new().fallback(answer).with_state(site)).await
    })
}
