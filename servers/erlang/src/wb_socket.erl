-module(wb_socket).
-moduledoc "The WebSocket server, on cowboy, whose sockets have TCP_NODELAY by default.".
-behaviour(cowboy_websocket).

-export([start/0, listen/1, connections/0]).
-export([init/2, websocket_init/1, websocket_handle/2, websocket_info/2]).

-define(MAX_MESSAGE_BYTES, 16 * 1024 * 1024).

-type frame() :: wb_loaded:frame() | {close, 1007, binary()}.
-type state() :: #{
    scenario := binary(),
    compression := binary() | none,
    tick_ms := non_neg_integer(),
    held := [frame()]
}.
-type upgrade() :: {cowboy_websocket, cowboy_req:req(), state(), cowboy_websocket:opts()}.
-type result() :: {[frame()], state()}.

-spec start() -> ok.
start() ->
    ?MODULE = ets:new(?MODULE, [named_table, public, ordered_set]),
    ok.

-spec listen(wb_server:request()) -> inet:port_number().
listen(#{~"scenario" := Scenario} = Request) ->
    State = #{
        scenario => Scenario,
        compression => maps:get(~"compression", Request, none),
        tick_ms => round(maps:get(~"tickMs", Request, 0)),
        held => []
    },
    ets:delete_all_objects(?MODULE),
    Listener = make_ref(),
    Routes = cowboy_router:compile([{'_', [{'_', ?MODULE, State}]}]),
    {ok, _} = cowboy:start_clear(Listener, [{ip, {127, 0, 0, 1}}], #{env => #{dispatch => Routes}}),
    ranch:get_port(Listener).

-doc "Those of the last listener, in the order of their opening.".
-spec connections() -> [pid()].
connections() ->
    [Pid || {_, Pid} <- ets:tab2list(?MODULE)].

-spec init(cowboy_req:req(), state()) -> upgrade().
init(#{pid := Connection} = Req, State) ->
    %% It takes its place before its client hears of it, so that a replay finds them all.
    ets:insert(?MODULE, {erlang:unique_integer([monotonic]), Connection}),
    case State of
        #{compression := none} -> plain(Req, State);
        #{compression := ~"takeover"} -> takeover(Req, State);
        #{compression := ~"stateless"} -> stateless(Req, State)
    end.

-spec plain(cowboy_req:req(), state()) -> upgrade().
plain(Req, State) ->
    %% #region off
    {cowboy_websocket, Req, State, #{compress => false}}.
    %% #endregion

-spec takeover(cowboy_req:req(), state()) -> upgrade().
takeover(Req, State) ->
    %% #region takeover
    {cowboy_websocket, Req, State, #{compress => true}}.
    %% #endregion

-spec stateless(cowboy_req:req(), state()) -> upgrade().
stateless(Req, State) ->
    %% #region stateless
    {cowboy_websocket, Req, State, #{compress => true,
        deflate_opts => #{server_context_takeover => no_takeover}}}.
    %% #endregion

-spec websocket_init(state()) -> {[{set_options, map()}], state()}.
websocket_init(State) ->
    {[{set_options, #{idle_timeout => infinity, max_frame_size => ?MAX_MESSAGE_BYTES}}], State}.

-spec websocket_handle(ping | pong | {text | binary | ping | pong, binary()}, state()) -> result().
websocket_handle({Kind, Data} = Frame, #{scenario := Scenario} = State) when Kind =:= text; Kind =:= binary ->
    wb_usage:count(Frame),
    try
        case Scenario of
            ~"echo" -> {[Frame], State};
            ~"decode" -> {[wb_loaded:frame(wb_loaded:decode(Data))], State};
            ~"replay" -> _ = wb_loaded:decode(Data), {[], State}
        end
    catch
        error:_ -> websocket_info({push, {close, 1007, ~"undecodable frame"}}, State)
    end;
websocket_handle(_, State) ->
    {[], State}.

-spec websocket_info({encode, non_neg_integer(), pos_integer()} | {push, frame()} | flush, state()) -> result().
websocket_info({encode, First, Count}, State) ->
    websocket_info({push, wb_loaded:frame(First, Count)}, State);
websocket_info({push, Frame}, #{tick_ms := 0} = State) ->
    {[Frame], State};
websocket_info(Info, #{tick_ms := TickMs} = State) ->
    %% #region tick
    %% The body of websocket_info(Info, State). Put `held => []` in the
    %% first state, and send each frame with Pid ! {push, Frame}.
    case {Info, State} of
        {{push, {close, _, _} = Close}, #{held := Held}} ->
            {lists:reverse([Close | Held]), State};
        {{push, Frame}, #{held := []}} ->
            erlang:send_after(TickMs, self(), flush),
            {[], State#{held := [Frame]}};
        {{push, Frame}, #{held := Held}} ->
            {[], State#{held := [Frame | Held]}};
        {flush, #{held := Held}} ->
            {lists:reverse(Held), State#{held := []}}
    end.
    %% #endregion
