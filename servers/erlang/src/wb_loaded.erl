-module(wb_loaded).
-moduledoc """
The loaded codec, frames and values. They are a persistent term, so that no process copies them and
no garbage collection visits them.
""".

-export([load/1, phase/1, decode/1, frame/1, frame/2]).
-export_type([frame/0]).

-type frame() :: {text | binary, iodata()}.

-spec load(wb_server:request()) -> ok.
load(Request) ->
    #{encode := Encode, decode := Decode} = Codec = wb_codec:create(Request),
    Frames = read_frames(Request),
    Values = lists:map(Decode, Frames),
    case Request of
        #{~"outputPath" := Path} -> write_frames(Path, lists:map(Encode, Values));
        #{} -> ok
    end,
    persistent_term:put(?MODULE, Codec#{frames => list_to_tuple(Frames), values => list_to_tuple(Values)}).

-spec read_frames(wb_server:request()) -> [binary()].
read_frames(#{~"framesPath" := Path}) ->
    {ok, File} = file:read_file(Path),
    [Frame || <<Size:32/little, Frame:Size/binary>> <= File];
read_frames(#{}) ->
    [].

-spec write_frames(binary(), [binary()]) -> ok.
write_frames(Path, Frames) ->
    ok = file:write_file(Path, [[<<(byte_size(Frame)):32/little>>, Frame] || Frame <- Frames]).

-doc "The function to time, and its inputs.".
-spec phase(binary()) -> {fun((term()) -> term()), tuple()}.
phase(Phase) ->
    case {Phase, persistent_term:get(?MODULE)} of
        {~"encode", #{encode := Encode, values := Values}} -> {Encode, Values};
        {~"decode", #{decode := Decode, frames := Frames}} -> {Decode, Frames}
    end.

-spec decode(binary()) -> term().
decode(Data) ->
    #{decode := Decode} = persistent_term:get(?MODULE),
    Decode(Data).

-spec frame(term()) -> frame().
frame(Value) ->
    #{encode := Encode, kind := Kind} = persistent_term:get(?MODULE),
    {Kind, Encode(Value)}.

-doc "Encodes loaded values, going round at their end, and joins them with line feeds.".
-spec frame(First :: non_neg_integer(), Count :: pos_integer()) -> frame().
frame(First, Count) ->
    #{encode := Encode, kind := Kind, values := Values} = persistent_term:get(?MODULE),
    Lines = [Encode(element(At rem tuple_size(Values) + 1, Values)) || At <- lists:seq(First, First + Count - 1)],
    {Kind, lists:join($\n, Lines)}.
