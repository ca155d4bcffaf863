# frozen_string_literal: true

require 'em-websocket'
require 'socket'

# The WebSocket server, and its count of what has arrived.
class Sockets
  MAX_MESSAGE_BYTES = 16 * 1024 * 1024
  MAX_HEADER_BYTES = 14

  attr_reader :frames, :binary_bytes

  def initialize
    @frames = 0
    @binary_bytes = 0
  end

  # Gives the port. It echoes where there is no codec, and answers nothing to an audience.
  def listen(codec, audience)
    EM::WebSocket.max_frame_size = MAX_MESSAGE_BYTES + MAX_HEADER_BYTES
    server = EM::WebSocket.run(host: '127.0.0.1', port: 0) do |socket|
      socket.onopen { audience&.add(socket) }
      socket.onmessage { |data| receive(socket, codec, data, text: true, reply: !audience) }
      socket.onbinary { |data| receive(socket, codec, data, text: false, reply: !audience) }
      # Without a handler, one connection's error would end the whole event loop.
      socket.onerror { |error| warn error.message }
    end
    Socket.unpack_sockaddr_in(EM.get_sockname(server)).first
  end

  private

  def receive(socket, codec, data, text:, reply:)
    @frames += 1
    @binary_bytes += data.bytesize unless text
    return unless socket.state == :connected
    return closing_on_error { codec.decode.call(data) } unless reply

    if codec
      data = closing_on_error { codec.encode.call(codec.decode.call(data)) }
      text = codec.text
    end
    text ? socket.send_text(data) : socket.send_binary(data)
  end

  def closing_on_error
    yield
  rescue StandardError, SystemStackError, NoMemoryError
    # The library closes with 1007 for this error. Its `close` refuses that code.
    raise EM::WebSocket::InvalidDataError, 'undecodable frame'
  end
end
