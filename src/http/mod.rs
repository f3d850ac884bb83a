//! The HTTP server. A handler decodes, calls the service and encodes.

mod armies;
mod compression;
mod connections;
mod delivery;
mod discord;
mod docs;
mod errors;
mod etag;
mod events;
mod guard;
mod matches;
mod matchups;
mod memory;
mod observe;
mod openapi;
mod operations;
mod payload;
mod playground;
mod probes;
mod rate;
mod routes;
mod spec_parts;

use std::io;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use actix_cors::Cors;
use actix_web::body::MessageBody;
use actix_web::http::header::{self, ContentType};
use actix_web::{App, HttpResponse, HttpServer, middleware, web};
pub use openapi::spec;

use crate::platform::settings::Settings;
use crate::service::Service;
use crate::trust::receipts::Keys;

type Shared = web::Data<Arc<Service>>;

/// Under the 30 seconds after which Kubernetes kills a pod by default.
const SHUTDOWN_SECONDS: u64 = 25;
/// Longer than proxies keep an idle connection, so that they never send a request down one that is being closed.
/// Traefik keeps one for 90 seconds, and Caddy for 120.
const KEEP_ALIVE: Duration = Duration::from_secs(130);
const BACKLOG: i32 = 1024;

/// Serves until a signal comes. On SIGTERM it finishes the requests in hand.
pub async fn serve(settings: Settings, keys: Keys) -> io::Result<()> {
    let service = web::Data::new(Arc::new(Service::start(&settings, keys).await.map_err(io::Error::other)?));
    observe::expect_refusals(&service.metrics);
    let connections = Arc::new(connections::Connections::new(settings.max_connections, settings.workers));
    let guard = web::Data::new(guard::Guard::new(&settings));
    let limits = web::Data::new(memory::Limits::new(settings.client_timeout, &service.metrics));
    let followers = web::Data::new(events::Followers::new(connections.cap));
    dismiss_on_sigterm(followers.clone())?;
    let listener = listen(settings.listen, "UMPIRE_LISTEN (--listen)")?;
    let private = settings
        .metrics_listen
        .map(|address| listen(address, "UMPIRE_METRICS_LISTEN (--metrics-listen)"))
        .transpose()?;
    let (address, metrics_address) =
        (listener.local_addr()?, private.as_ref().map(TcpListener::local_addr).transpose()?);
    let (origins, discord_key) = (settings.cors_origins, settings.discord_key);
    let app = move || {
        App::new()
            .app_data(service.clone())
            .app_data(guard.clone())
            .app_data(limits.clone())
            .app_data(followers.clone())
            .service(
                web::scope("/v1")
                    .configure(routes::mount)
                    .configure(matches::mount)
                    .configure(armies::mount)
                    .wrap(middleware::from_fn(guard::guard)),
            )
            .configure(matches::mount_keys)
            .configure(|app| discord::mount(app, discord_key))
            .configure(playground::mount)
            .configure(|app| probes::mount(app, metrics_address))
            .configure(docs::mount)
            .default_service(web::to(errors::not_found))
            .wrap(middleware::from_fn(compression::compress))
            .wrap(middleware::from_fn(delivery::deliver))
            .wrap(middleware::from_fn(connections::seat))
            .wrap(cors(origins.as_deref()))
            .wrap(middleware::from_fn(observe::observe))
    };
    let server = HttpServer::new(app)
        .workers(settings.workers)
        .max_connections(connections.with_spares().div_ceil(settings.workers))
        .client_request_timeout(settings.client_timeout)
        .keep_alive(KEEP_ALIVE)
        .on_connect(move |connection, data| {
            delivery::drop_when_stalled(connection, settings.client_timeout);
            connections.accept(connection, data);
        })
        .shutdown_timeout(SHUTDOWN_SECONDS)
        .tcp_nodelay(true);
    let running = [listener].into_iter().chain(private).try_fold(server, HttpServer::listen)?.run();
    let (version, metrics_address) = (env!("CARGO_PKG_VERSION"), metrics_address.map(tracing::field::display));
    tracing::info!(%address, metrics_address, version, "listening; the playground is at http://{address}/");
    running.await?;
    tracing::info!("stopped");
    Ok(())
}

#[cfg(unix)]
fn dismiss_on_sigterm(followers: web::Data<events::Followers>) -> io::Result<()> {
    use actix_web::rt::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::spawn(async move { terminate.recv().await.inspect(|()| followers.dismiss()) });
    Ok(())
}

#[cfg(not(unix))]
fn dismiss_on_sigterm(_: web::Data<events::Followers>) -> io::Result<()> {
    Ok(())
}

fn listen(address: SocketAddr, setting: &str) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(address).and_then(|listener| {
        socket2::SockRef::from(&listener).listen(BACKLOG)?;
        Ok(listener)
    });
    listener.map_err(|error| {
        io::Error::other(format!("{setting}: cannot serve on {address}: {error}. Choose another address."))
    })
}

fn json(body: impl MessageBody + 'static) -> HttpResponse {
    HttpResponse::Ok().content_type(ContentType::json()).body(body)
}

fn cors(origins: Option<&[String]>) -> Cors {
    let cors = Cors::default()
        .allowed_methods(["GET", "HEAD", "POST"])
        .allow_any_header()
        .expose_headers([header::ETAG, header::RETRY_AFTER, observe::REQUEST_ID])
        .max_age(86_400);
    match origins {
        Some(origins) => origins.iter().fold(cors, |cors, origin| cors.allowed_origin(origin)),
        None => cors.allow_any_origin().send_wildcard(),
    }
}
