mod fixture;
mod history;
mod layouts;
