-module(wb_codec).
-moduledoc "One codec for each library: terms to a binary, and back.".

-export([libraries/0, otp_version/0, create/1]).
-export_type([codec/0]).

-type codec() :: #{
    encode := fun((term()) -> binary()),
    decode := fun((binary()) -> term()),
    kind := text | binary
}.

-doc """
The first for json is the one that ratios are taken against. One that is not installed has no
version, and is still listed, so that its case says what is missing.
""".
-spec libraries() -> [map()].
libraries() ->
    [
        #{format => json, library => json, version => otp_version()},
        with_version(#{format => json, library => jiffy}),
        with_version(#{format => protobuf, library => gpb})
    ].

-spec with_version(map()) -> map().
with_version(#{library := App} = Library) ->
    _ = application:load(App),
    case application:get_key(App, vsn) of
        {ok, Version} -> Library#{version => list_to_binary(Version)};
        undefined -> Library
    end.

-spec otp_version() -> binary().
otp_version() ->
    Release = erlang:system_info(otp_release),
    case file:read_file(filename:join([code:root_dir(), "releases", Release, "OTP_VERSION"])) of
        {ok, Version} -> string:trim(Version);
        {error, _} -> list_to_binary(Release)
    end.

-spec create(wb_server:request()) -> codec().
create(#{~"library" := Library, ~"stages" := Stages} = Request) ->
    lists:foldl(fun stage/2, library(Library, Request), Stages).

-spec library(binary(), wb_server:request()) -> codec().
library(~"json", _) ->
    #{
        encode => fun(Value) -> iolist_to_binary(json:encode(Value)) end,
        decode => fun json:decode/1,
        kind => text
    };
library(~"jiffy", _) ->
    require(jiffy),
    #{
        encode => fun(Value) -> iolist_to_binary(jiffy:encode(Value)) end,
        decode => fun(Data) -> jiffy:decode(Data, [return_maps]) end,
        kind => text
    };
library(~"gpb", #{~"messageType" := MessageType, ~"protoPath" := ProtoPath}) ->
    require(gpb),
    Schema = messages(ProtoPath),
    Name = binary_to_atom(MessageType),
    #{
        encode => fun(Record) -> Schema:encode_msg(Record, Name) end,
        decode => fun(Data) -> Schema:decode_msg(Data, Name) end,
        kind => binary
    }.

-spec require(atom()) -> ok.
require(App) ->
    case code:ensure_loaded(App) of
        {module, _} ->
            ok;
        {error, nofile} ->
            Remedy = " is not installed; add it to a compiled project, and that one's lib folder to ERL_LIBS",
            throw({unsupported, list_to_binary([atom_to_list(App), Remedy])})
    end.

%% The module that build.escript compiled.
-spec messages(binary()) -> module().
messages(ProtoPath) ->
    case code:ensure_loaded(schema) of
        {module, Schema} ->
            Schema;
        {error, _} ->
            {ok, Reason} = file:read_file(filename:join(filename:dirname(ProtoPath), "schema.error")),
            throw({unsupported, <<"gpb failed: ", (string:trim(Reason))/binary>>})
    end.

-spec stage(binary(), codec()) -> codec().
stage(~"gzip", #{encode := Encode, decode := Decode}) ->
    #{
        encode => fun(Value) -> zlib:gzip(Encode(Value)) end,
        decode => fun(Data) -> Decode(zlib:gunzip(Data)) end,
        kind => binary
    }.
