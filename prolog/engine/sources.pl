:- module(sources,
          [ load_rules/2,
            companion/2,
            in_named_modules/1,
            written_by_user/1
          ]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(errors).

/** <module> Loads the user's files, and the files that those load or include

Each is read afresh for each module that it goes into, so that one file may serve
many and an edit is always seen.
*/

%!  companion(?Module, ?File) is nondet.
%!  in_named_modules(?Module) is semidet.
%
%   The rules of Module asked for File; some of them are in a module with a name of
%   the user's, which a later load may replace.

:- dynamic
    companion/2,
    in_named_modules/1,
    source/2.                           % Module, name under which a file was loaded for it

:- thread_local
    loading/1,
    problem/1.

:- multifile
    user:message_hook/3,
    user:prolog_load_file/2,
    prolog:open_source_hook/3.

%!  load_rules(+Rules:pair, +Module) is det.
%
%   Rules is File-Text.
%
%   @throws bad_rules(Text) if loading reports any error.

load_rules(File-Text, Module) :-
    retractall(problem(_)),
    atom_string(Path, File),
    setup_call_cleanup(asserta(loading(Module)),
                       load_text(Path, Text, Module, []),
                       retractall(loading(_))),
    (   problem(Problem)
    ->  throw(bad_rules(Problem))
    ;   true
    ).

%!  written_by_user(+Head) is semidet.

written_by_user(Head) :-
    predicate_property(Head, file(File)),
    once(( source(_, File) ; companion(_, File) )).

load_text(Path, Text, Into, Options) :-
    loading(Module),
    (   once(term_in(Text, First, _)),
        First = (:- Directive),
        functor(Directive, module, _)
    ->  Source = Path,
        assertz(in_named_modules(Module))
    ;   atomic_list_concat([Path, Into], #, Source)
    ),
    (   source(Module, Source)
    ->  Source \== Path                 % Prolog itself imports a module that it has
    ;   assertz(source(Module, Source)),
        setup_call_cleanup(open_text(Text, Stream),
                           load_files(Into:Source, [stream(Stream), redefine_module(true), register(false)|Options]),
                           close(Stream))
    ).

user:prolog_load_file(Into:Spec, Options) :-
    loading(_),
    Spec \= library(_),
    absolute_file_name(Spec, Path, [file_type(prolog), access(read), file_errors(fail)]),
    companion_text(Path, Text),
    load_text(Path, Text, Into, Options).

prolog:open_source_hook(Path, Stream, _) :-
    loading(_),
    companion_text(Path, Text),
    open_text(Text, Stream),
    set_stream(Stream, file_name(Path)).

companion_text(Path, Text) :-
    \+ ( installed_in(Folder),
         atom_concat(Folder, /, Start),
         sub_atom(Path, 0, _, _, Start)
       ),
    loading(Module),
    assertz(companion(Module, Path)),
    setup_call_cleanup(open(Path, read, Stream, [encoding(utf8), bom(true)]),
                       read_string(Stream, _, Text),
                       close(Stream)).

installed_in(Folder) :-
    current_prolog_flag(home, Folder).
installed_in(Folder) :-
    module_property(sources, file(Here)),
    file_directory_name(Here, Engine),
    file_directory_name(Engine, Folder).

%   An included file is read in the encoding of its parent, so all are streams of UTF-8.

open_text(Text, Stream) :-
    findall(Span, table_directive(Text, Span), Spans),
    reverse(Spans, LastFirst),
    foldl(bracketed, LastFirst, Text, Plain),
    new_memory_file(Memory),
    insert_memory_file(Memory, 0, Plain),
    open_memory_file(Memory, read, Stream, [encoding(utf8), free_on_close(true)]).

%   In rules `table` is furniture and no operator, so `:- table a/1` becomes `:- table(( a/1))`.

table_directive(Text, From-To) :-
    once(sub_string(Text, _, _, _, "table")),
    term_in(Text, Term, Position),
    subsumes_term((:- table(_)), Term),
    Position = term_position(_, _, _, _, [term_position(_, To, _, From, _)]).

bracketed(From-To, Text, Bracketed) :-
    Length is To-From,
    sub_string(Text, 0, From, _, Before),
    sub_string(Text, From, Length, _, Inside),
    sub_string(Text, To, _, 0, After),
    atomics_to_string([Before, "((", Inside, "))", After], Bracketed).

term_in(Text, Term, Position) :-
    setup_call_cleanup(open_string(Text, Stream),
                       ( repeat,
                         read_term(Stream, Term, [module(system), syntax_errors(quiet), subterm_positions(Position)]),
                         (   Term == end_of_file
                         ->  !,
                             fail
                         ;   true
                         )
                       ),
                       close(Stream)).

user:message_hook(Message, Kind, _) :-
    loading(Module),
    (   problem_text(Kind, Message, Text)
    ->  place(Message, Module, Place),
        format(string(Problem), "~w~w", [Place, Text]),
        assertz(problem(Problem))
    ;   Kind == warning
    ).

problem_text(error, Message, Text) :-
    error_text(Message, Text).
problem_text(warning, io_warning(_, _), "it loads a file that is not UTF-8 text; save that as UTF-8").
problem_text(warning, redefined_procedure(_, Predicate), Text) :-
    strip_module(Predicate, _, Indicator),
    format(string(Text), "two files define ~q, and one would replace the other; declare it multifile in both",
           [Indicator]).

place(Message, Module, Place) :-
    (   source_location(File, Current)
    ->  (   Message = error(syntax_error(_), Where),
            compound(Where),
            arg(2, Where, Line)
        ->  true
        ;   Line = Current
        ),
        (   companion(Module, Path),
            sub_atom(File, 0, _, _, Path)
        ->  format(string(Place), "line ~w of ~w: ", [Line, Path])
        ;   format(string(Place), "line ~w: ", [Line])
        )
    ;   Place = ""
    ).
