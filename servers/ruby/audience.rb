# frozen_string_literal: true

require 'eventmachine'
require_relative 'tick'

# The connections of a replay, in the order of their opening.
class Audience
  def initialize(text:, tick_ms:)
    @text = text
    @tick_ms = tick_ms
    @sockets = []
    @channel = EM::Channel.new
  end

  def add(socket)
    Tick.hold_writes(socket, @tick_ms) if @tick_ms&.positive?
    @sockets << socket
    id = @channel.subscribe { |data| write(socket, data) if socket.state == :connected }
    socket.onclose { @channel.unsubscribe(id) }
  end

  def send_to(index, data)
    socket = @sockets[index]
    raise IOError, "connection #{index} is not open" unless socket&.state == :connected

    write(socket, data)
  end

  def broadcast(data)
    @channel.push(data)
  end

  private

  def write(socket, data)
    @text ? socket.send_text(data) : socket.send_binary(data)
  end
end
