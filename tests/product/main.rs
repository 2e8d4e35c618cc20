//! Tests of the product from outside: the binary and the public API.

mod engines;
mod fields;
mod golly;
mod house;
mod lab;
mod patterns;
mod rules;
mod run;
mod schemes;
mod script;
mod support;
mod window;
