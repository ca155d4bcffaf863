# frozen_string_literal: true

require 'eventmachine'
require 'json'

# Reads requests from standard input, inside the event loop.
module Parent
  include EM::Protocols::LineText2

  REPLY_MARK = "\x1e"

  def self.tell(fields)
    $stdout.puts(REPLY_MARK + JSON.generate(fields))
    $stdout.flush
  end

  def initialize(session)
    @session = session
  end

  def receive_line(line)
    request = JSON.parse(line)
    answer = @session.public_send(request['type'], request)
    return done(answer) unless answer.is_a?(EM::Deferrable)

    answer.callback { done({}) }.errback { |error| failed(error) }
  rescue StandardError => e
    failed(e)
  end

  # Standard input closes when the parent ends, however it ends.
  def unbind
    EM.stop
  end

  private

  def done(value)
    Parent.tell(type: 'done', value:)
  end

  def failed(error)
    text = error.message.dup.force_encoding('UTF-8').scrub
    Parent.tell(type: 'error', message: "#{error.class}: #{text}")
  end
end
