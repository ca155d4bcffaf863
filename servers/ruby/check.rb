# frozen_string_literal: true

# Fails where this Ruby cannot run the server, and names every gem that is missing.

GEMS = %w[oj yajl-ruby google-protobuf msgpack cbor em-websocket].freeze

abort "ruby is version #{RUBY_VERSION}" if Gem::Version.new(RUBY_VERSION) < Gem::Version.new('3.1')
missing = GEMS.select { |name| Gem::Specification.find_all_by_name(name).empty? }
abort "these gems are missing. Run: gem install #{missing.join(' ')}" unless missing.empty?
puts RUBY_DESCRIPTION
