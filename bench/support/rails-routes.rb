# Prints the routes that Action Pack draws from config/routes.rb, for bench/entries.ts, without booting the application.
require "action_controller"
require "ostruct"

ROUTES = ActionDispatch::Routing::RouteSet.new

module Rails
  def self.application = OpenStruct.new(routes: ROUTES, config: OpenStruct.new)
  def self.env = ActiveSupport::StringInquirer.new("production")
end

# A mounted engine is one route, whatever it holds.
module AnyEngine
  def self.call(_env) = nil
  def self.const_missing(_name) = self
end

def Object.const_missing(_name) = AnyEngine

load "config/routes.rb"
ROUTES.routes.each do |route|
  (route.verb.empty? ? ["ANY"] : route.verb.split("|")).each { |verb| puts "#{verb} #{route.path.spec}" }
end
