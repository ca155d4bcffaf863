-module(wb_server).
-moduledoc "A wirebench server in Erlang. docs/servers.md describes the requests that it answers.".

-export([main/0]).
-export_type([request/0]).

-define(PROTOCOL_VERSION, 1).
-define(REPLY_MARK, 16#1e).
-define(HEARTBEAT_MS, 1000).

-type request() :: #{binary() => json:decode_value()}.

-spec main() -> no_return().
main() ->
    ok = io:setopts([binary, {encoding, unicode}]),
    {ok, _} = application:ensure_all_started(cowboy),
    wb_usage:start(),
    wb_socket:start(),
    loop().

%% Standard input closes when the parent ends, however it ends.
-spec loop() -> no_return().
loop() ->
    case io:get_line("") of
        Line when is_binary(Line) ->
            tell(reply(Line)),
            loop();
        _ ->
            halt()
    end.

-spec tell(map()) -> ok.
tell(Reply) ->
    io:put_chars(user, [?REPLY_MARK, json:encode(Reply), $\n]).

-spec reply(binary()) -> map().
reply(Line) ->
    try
        #{~"type" := Type} = Request = json:decode(Line),
        #{type => done, value => answer(Type, Request)}
    catch
        throw:{unsupported, Reason} -> #{type => error, message => Reason};
        _:Reason -> #{type => error, message => iolist_to_binary(lists:join(" ", tags(Reason)))}
    end.

%% The rest of a library's error may quote a message, as a list of bytes that nothing would redact.
-spec tags(term()) -> [binary()].
tags(Tag) when is_atom(Tag) -> [atom_to_binary(Tag)];
tags(Tuple) when is_tuple(Tuple) -> lists:flatmap(fun tags/1, tuple_to_list(Tuple));
tags(_) -> [].

-spec answer(binary(), request()) -> map().
answer(~"describe", _) ->
    #{
        protocol => ?PROTOCOL_VERSION,
        version => wb_codec:otp_version(),
        libraries => wb_codec:libraries(),
        stages => [gzip],
        compression => [takeover, stateless],
        requests => [replay]
    };
answer(~"load", Request) ->
    wb_loaded:load(Request),
    %% The heap grew to hold every value, and a real process would not have one so large.
    garbage_collect(),
    #{};
answer(~"time", #{~"phase" := Phase, ~"start" := Start, ~"count" := Count}) ->
    {Run, Inputs} = wb_loaded:phase(Phase),
    Began = erlang:monotonic_time(nanosecond),
    repeat(Run, Inputs, Start, Start + Count),
    #{elapsedNs => erlang:monotonic_time(nanosecond) - Began};
answer(~"serve", Request) ->
    #{port => wb_socket:listen(Request)};
answer(~"replay", #{~"schedulePath" := Path} = Request) ->
    {ok, Schedule} = file:read_file(Path),
    {ok, Heartbeat} = timer:apply_interval(?HEARTBEAT_MS, fun() -> tell(#{type => heartbeat}) end),
    try
        wb_replay:run(Schedule, wb_socket:connections(), maps:get(~"dry", Request, false)),
        #{}
    after
        {ok, cancel} = timer:cancel(Heartbeat)
    end;
answer(~"usage", Request) ->
    wb_usage:read(maps:get(~"collect", Request, false));
answer(Type, _) ->
    throw({unsupported, <<"unknown request ", Type/binary>>}).

-spec repeat(fun((term()) -> term()), tuple(), non_neg_integer(), non_neg_integer()) -> ok.
repeat(_, _, End, End) ->
    ok;
repeat(Run, Inputs, At, End) ->
    _ = Run(element(At rem tuple_size(Inputs) + 1, Inputs)),
    repeat(Run, Inputs, At + 1, End).
