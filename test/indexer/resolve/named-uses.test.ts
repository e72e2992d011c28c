import { test } from 'vitest';
import { checkCallers, checkEdges } from './project.js';

test('Ruby: callbacks and conditions, but not the actions that they are limited to', () =>
  checkEdges(
    'reference',
    `
    --- a.rb
    class Base
      def sign_in; end
    end
    class Notes < Base
      before_action :sign_in, :load, only: [:show], unless: :open?
      rescue_from Oops, with: :apologise
      def show; end
      def load; end
      def open?; end
      def apologise; end
    end`,
    ['Notes -> Base.sign_in', 'Notes -> Notes.load', 'Notes -> Notes.open?', 'Notes -> Notes.apologise'],
  ));

test('Ruby: send and a symbol as a block are calls', () =>
  checkCallers(
    `
    --- a.rb
    class Note
      def word_count; end
      def tidy; end
      def save(all) = send(:tidy) + all.sum(&:word_count)
    end`,
    ['Note.save -> Note.tidy', 'Note.save -> Note.word_count (likely)'],
  ));

test('PHP: arrays and strings that are callables', () =>
  checkEdges(
    'reference',
    `
    --- a.php
    <?php
    function boot() {}
    function title() {}
    class Plugin {
      function start() { array_map('boot', ['title']); usort($all, [$this, 'compare']); f([self::class, 'stop']); }
      function compare() {}
      static function stop() {}
    }`,
    ['Plugin.start -> boot', 'Plugin.start -> Plugin.compare', 'Plugin.start -> Plugin.stop'],
  ));

test('Python: dotted paths and getattr', () =>
  checkEdges(
    'reference',
    `
    --- shop/__init__.py
    --- shop/mail.py
    class Sender:
        def send(self): pass
        def run(self): getattr(self, "send")()
    def connect(): pass
    --- settings.py
    BACKEND = "shop.mail.Sender"
    HOST = "shop.mail.example"
    def test(): patch("shop.mail.connect")`,
    ['Sender.run -> Sender.send', 'BACKEND -> Sender', 'test -> connect'],
  ));

test("Java: a test's source of arguments", () =>
  checkEdges('reference', '--- T.java\nclass T { @MethodSource("cases") void adds() {} static void cases() {} }', [
    'T.adds -> T.cases',
  ]));

test('Elixir: plugs and apply', () =>
  checkEdges(
    'reference',
    `
    --- a.ex
    defmodule Web do
      plug :authorise
      def authorise(conn, _), do: conn
      def work(), do: :ok
      def start(), do: spawn(Web, :work, [])
    end`,
    ['Web -> Web.authorise', 'Web.start -> Web.work', 'Web.start -> Web'],
  ));
