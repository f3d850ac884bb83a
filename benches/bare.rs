//! The ceiling for rolls: one worker that parses a JSON body and sends prepared bytes. Run as `bare ADDRESS BYTES`.

use std::{env, io};

use actix_web::http::header::ContentType;
use actix_web::web::{self, Bytes, Data};
use actix_web::{App, HttpResponse, HttpServer};
use serde_json::Value;

fn main() -> io::Result<()> {
    let (Some(address), Some(Ok(size))) = (env::args().nth(1), env::args().nth(2).map(|size| size.parse())) else {
        return Err(io::Error::other("usage: bare ADDRESS BYTES"));
    };
    // Spaces make it valid JSON of any size.
    let reply = Data::new(Bytes::from(format!("{:size$}", "{}")));
    let app = move || App::new().app_data(reply.clone()).default_service(web::post().to(answer));
    actix_web::rt::System::new().block_on(HttpServer::new(app).workers(1).tcp_nodelay(true).bind(address)?.run())
}

async fn answer(body: Bytes, reply: Data<Bytes>) -> HttpResponse {
    match serde_json::from_slice::<Value>(&body) {
        Ok(_) => HttpResponse::Ok().content_type(ContentType::json()).body(reply.get_ref().clone()),
        Err(_) => HttpResponse::BadRequest().finish(),
    }
}
