//! A stand-in for the model's endpoint, on loopback. The test itself takes each call and answers it.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    thread::sleep,
    time::{Duration, Instant},
};

use serde_json::{Value, json};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Endpoint(TcpListener);

pub struct Call<S = TcpStream> {
    stream: S,
    /// The request line and the headers.
    pub head: String,
    pub body: Value,
}

impl Endpoint {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        Self(listener)
    }

    pub fn url(&self, scheme: &str) -> String {
        format!("{scheme}://{}/v1", self.0.local_addr().unwrap())
    }

    pub fn is_uncalled(&self) -> bool {
        self.0.accept().is_err()
    }

    #[track_caller]
    pub fn accept(&self) -> TcpStream {
        let start = Instant::now();
        loop {
            if let Ok((stream, _)) = self.0.accept() {
                stream.set_read_timeout(Some(PATIENCE)).unwrap();
                return stream;
            }
            assert!(start.elapsed() < PATIENCE, "no call came");
            sleep(Duration::from_millis(1));
        }
    }
}

impl<S: Read + Write> Call<S> {
    pub fn read(mut stream: S) -> Self {
        let (mut reader, mut head) = (BufReader::new(&mut stream), String::new());
        while reader.read_line(&mut head).unwrap() > "\r\n".len() {}
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.unwrap().parse().unwrap()];
        reader.read_exact(&mut body).unwrap();
        Self { stream, head, body: serde_json::from_slice(&body).unwrap() }
    }

    /// Headers may follow the status.
    pub fn respond(&mut self, status: &str, body: &str) {
        let response = format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        // The pack hangs up on an answer that is too large.
        let _ = self.stream.write_all(response.as_bytes()).and_then(|()| self.stream.flush());
    }

    pub fn say(&mut self, content: &str) {
        self.respond("200 OK", &completion(content, "stop"));
    }
}

pub fn completion(content: &str, finish_reason: &str) -> String {
    let message = json!({ "role": "assistant", "content": content });
    json!({ "choices": [{ "index": 0, "message": message, "finish_reason": finish_reason }] })
        .to_string()
}
