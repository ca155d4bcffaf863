# frozen_string_literal: true

require_relative 'messages'

# Reads every field of a protobuf message, into the hashes and arrays that its constructor takes.
#
# `to_h` does that fastest, but before version 4 it gives a zero for an optional field that is not
# set, and for each member of a oneof. Only the types that it would spoil are read field by field.
class Reader
  def initialize
    @readers = {}
  end

  def for(type)
    @readers.fetch(type) do
      whole = Messages.types_in(type).all? { |held| to_h_keeps?(held) }
      @readers[type] = whole ? :to_h.to_proc : field_by_field(type)
    end
  end

  private

  def field_by_field(type)
    steps = []
    # Stored before its steps are known, since a message may hold itself.
    @readers[type] = lambda do |message|
      hash = {}
      steps.each { |step| step.call(message, hash) }
      hash
    end
    steps.concat(steps_for(type))
    @readers[type]
  end

  def to_h_keeps?(type)
    empty = type.msgclass.new.to_h
    type.none? { |field| presence?(field, type) && !empty[field.name.to_sym].nil? }
  end

  def presence?(field, type)
    !field.has?(type.msgclass.new)
  rescue ArgumentError
    false
  end

  def steps_for(type)
    oneofs = type.enum_for(:each_oneof).select { |oneof| oneof.count > 1 }
    members = oneofs.flat_map(&:to_a)
    oneofs.map { |oneof| oneof_step(oneof, type) } +
      (type.to_a - members).map { |field| field_step(field, type) }
  end

  def field_step(field, type)
    name = field.name.to_sym
    read = value_reader(field, type)
    optional = presence?(field, type)
    lambda do |message, hash|
      next if optional && !field.has?(message)

      value = field.get(message)
      hash[name] = read ? read.call(value) : value
    end
  end

  def oneof_step(oneof, type)
    name = oneof.name.to_sym
    steps = oneof.to_h { |field| [field.name.to_sym, field_step(field, type)] }
    # The library answers a oneof's name there, even one that a method has too, such as `class`.
    ->(message, hash) { steps[message.method_missing(name)]&.call(message, hash) }
  end

  # Nothing for a scalar, which is already a Ruby value.
  def value_reader(field, type)
    if field.get(type.msgclass.new).is_a?(Google::Protobuf::Map)
      return map_reader(item_reader(field.subtype.lookup('value')))
    end

    read = item_reader(field)
    return read unless field.label == :repeated

    read ? ->(list) { list.to_ary.map!(&read) } : :to_ary.to_proc
  end

  def map_reader(read)
    return :to_h.to_proc unless read

    ->(map) { {}.tap { |hash| map.each { |key, item| hash[key] = read.call(item) } } }
  end

  def item_reader(field)
    self.for(field.subtype) if field.type == :message
  end
end
