//! The HTTP server. A handler decodes, calls the service and encodes.

mod discord;
mod docs;
mod errors;
mod guard;
mod matches;
mod observe;
mod openapi;
mod operations;
mod payload;
mod playground;
mod probes;
mod routes;

use std::io;
use std::sync::Arc;

use actix_cors::Cors;
use actix_web::http::header;
use actix_web::{App, HttpServer, middleware, web};
pub use openapi::spec;

use crate::service::Service;
use crate::settings::Settings;

type Shared = web::Data<Arc<Service>>;

/// Under the 30 seconds after which Kubernetes kills a pod.
const SHUTDOWN_SECONDS: u64 = 25;

/// Serves until a signal comes. On SIGTERM it finishes the requests in hand.
pub async fn serve(settings: Settings) -> io::Result<()> {
    let service = web::Data::new(Arc::new(Service::start(&settings).await));
    let guard = web::Data::new(guard::Guard::new(&settings));
    let (origins, discord_key) = (settings.cors_origins, settings.discord_key);
    let app = move || {
        App::new()
            .app_data(service.clone())
            .app_data(guard.clone())
            .service(
                web::scope("/v1")
                    .configure(routes::mount)
                    .configure(matches::mount)
                    .wrap(middleware::from_fn(guard::guard)),
            )
            .configure(matches::mount_keys)
            .configure(|app| discord::mount(app, discord_key))
            .configure(playground::mount)
            .configure(probes::mount)
            .configure(docs::mount)
            .default_service(web::to(errors::not_found))
            .wrap(cors(origins.as_deref()))
            .wrap(middleware::from_fn(observe::observe))
    };
    let server = HttpServer::new(app).workers(settings.workers).shutdown_timeout(SHUTDOWN_SECONDS).tcp_nodelay(true);
    let server = server.bind(settings.listen).map_err(|error| {
        io::Error::other(format!(
            "UMPIRE_LISTEN (--listen): cannot serve on {}: {error}. Choose another address.",
            settings.listen
        ))
    })?;
    let address = server.addrs()[0];
    let running = server.run();
    tracing::info!(%address, version = env!("CARGO_PKG_VERSION"), "listening; the playground is at http://{address}/");
    running.await?;
    tracing::info!("stopped");
    Ok(())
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
