# frozen_string_literal: true

require 'cbor'
require 'json'
require 'msgpack'
require 'oj'
require 'yajl'
require 'zlib'
require_relative 'messages'
require_relative 'reader'

# One codec for each library: native values to bytes, and back.
module Formats
  Codec = Struct.new(:encode, :decode, :text)

  # Oj's defaults would write 16 digits of a float, and read a longer one as a BigDecimal.
  Oj.default_options = { mode: :strict, float_precision: 0, bigdecimal_load: :float }

  # The format, the gem, and the method below. Ratios are taken against the first.
  LIBRARIES = {
    %w[json json] => :json,
    %w[json oj] => :oj,
    %w[json yajl-ruby] => :yajl,
    %w[protobuf google-protobuf] => :protobuf,
    %w[protobuf-prebuilt google-protobuf] => :protobuf_prebuilt,
    %w[protojson google-protobuf] => :protojson,
    %w[msgpack msgpack] => :msgpack,
    %w[cbor cbor] => :cbor
  }.freeze

  STAGES = { 'gzip' => :gzip }.freeze
  GZIP_LEVEL = 6

  class << self
    def create(request)
      codec = send(LIBRARIES.fetch(request.values_at('format', 'library')), request)
      request['stages'].reduce(codec) { |inner, stage| send(STAGES.fetch(stage), inner) }
    end

    private

    def json(_request)
      Codec.new(->(value) { JSON.generate(value) }, ->(data) { JSON.parse(data) }, true)
    end

    # Oj::Parser is faster, but it changes the last digit of some floats.
    def oj(_request)
      Codec.new(->(value) { Oj.dump(value) }, ->(data) { Oj.load(data) }, true)
    end

    def yajl(_request)
      encoder = Yajl::Encoder.new
      Codec.new(->(value) { encoder.encode(value) }, ->(data) { parse_with_yajl(data) }, true)
    end

    # Without a block, it would give part of a value for a text that is cut off.
    def parse_with_yajl(data)
      values = []
      Yajl::Parser.parse(data) { |value| values << value }
      values.fetch(0)
    end

    def protobuf(request)
      message = Messages.load_class(request)
      read = Reader.new.for(message.descriptor)
      Codec.new(->(value) { message.encode(message.new(value)) },
                ->(data) { read.call(message.decode(data)) }, false)
    end

    # Its values are message objects: none is built, and no field is read.
    def protobuf_prebuilt(request)
      message = Messages.load_class(request)
      Codec.new(->(value) { message.encode(value) }, ->(data) { message.decode(data) }, false)
    end

    def protojson(request)
      message = Messages.load_class(request)
      read = Reader.new.for(message.descriptor)
      Codec.new(->(value) { message.encode_json(message.new(value)) },
                ->(data) { read.call(message.decode_json(data)) }, true)
    end

    def msgpack(_request)
      packer = MessagePack::Packer.new
      unpacker = MessagePack::Unpacker.new
      # The unpacker is reset first, since a bad frame leaves its rest behind.
      Codec.new(->(value) { packer.write(value).full_pack },
                ->(data) { unpacker.tap(&:reset).feed(data).full_unpack }, false)
    end

    def cbor(_request)
      Codec.new(->(value) { CBOR.encode(value) }, ->(data) { CBOR.decode(data) }, false)
    end

    def gzip(codec)
      encoding = codec.text ? Encoding::UTF_8 : Encoding::BINARY
      Codec.new(->(value) { Zlib.gzip(codec.encode.call(value), level: GZIP_LEVEL) },
                ->(data) { codec.decode.call(Zlib.gunzip(data).force_encoding(encoding)) }, false)
    end
  end
end
