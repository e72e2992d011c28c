import { test } from 'vitest';
import { checkCallers } from './project.js';

test('a macro in another file may put its items, and whole modules, under a condition', () =>
  checkCallers(
    `
    --- src/macros.rs
    macro_rules! on_windows { ($($item:item)*) => { $( #[cfg(windows)] #[allow(unused)] $item )* } }
    macro_rules! elsewhere { ($($item:item)*) => { $( #[cfg(not(windows))] $item )* } }
    --- src/dos.rs
    impl crate::Clock { pub fn tick(&self) {} }
    --- src/posix.rs
    impl crate::Clock { pub fn tick(&self) {} }
    --- src/lib.rs
    on_windows! { mod dos; fn now() {} }
    elsewhere! { mod posix; fn now() {} }
    pub struct Clock;
    fn run(c: Clock) { now(); c.tick(); }`,
    [
      ...['src/lib.rs -> on_windows', 'src/lib.rs -> elsewhere', 'run -> now:2 (likely)', 'run -> now:1 (guess)'],
      ...['run -> src/posix.rs:Clock.tick (likely)', 'run -> src/dos.rs:Clock.tick (guess)'],
    ],
  ));

test('the items of cfg_if! and of labelled blocks are read, and the first branch that holds is the usual one', () =>
  checkCallers(
    `
    --- src/lib.rs
    cfg_if::cfg_if! {
        if #[cfg(windows)] { fn now() {} }
        else if #[cfg(unix)] { fn now() {} }
        else { fn now() {} }
    }
    variants! { fast: { fn sum() {} }, slow: { fn add() {} } }
    fn run() { now(); sum(); add(); }`,
    ['run -> now:3 (likely)', 'run -> now:2 (guess)', 'run -> now:4 (guess)', 'run -> sum', 'run -> add'],
  ));

test('#[path] names the file of a module', () =>
  checkCallers(
    `
    --- src/sys/posix.rs
    pub fn spawn() {}
    --- src/lib.rs
    #[path = "sys/posix.rs"]
    #[cfg(unix)]
    mod imp;
    fn run() { imp::spawn(); }`,
    ['run -> spawn'],
  ));

test('types are followed through ready!, pins, raw pointers and thread locals', () =>
  checkCallers(
    `
    --- src/lib.rs
    struct Job;
    impl Job { fn go(&self) {} }
    struct Idle;
    impl Idle { fn go(&self) {} }
    thread_local! { static CURRENT: Job = Job; }
    fn a(x: Poll<Job>) { let y = ready!(x); y.go(); }
    fn b(x: Pin<&mut Job>) { x.get_mut().go(); }
    fn c(x: NonNull<Job>) { unsafe { x.as_ref().go() } }
    fn d() { CURRENT.with(|x| x.go()); }`,
    ['a -> Job.go', 'b -> Job.go', 'c -> Job.go', 'd -> Job.go'],
  ));
