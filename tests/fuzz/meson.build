# tools/fuzz runs these. As tests they only read their seeds, which keeps them working.
foreach name, helpers : {'text': [], 'values': rule_helpers, 'dump': 'records.cpp', 'shard': 'records.cpp'}
  fuzzer = executable(
    'fuzz_' + name,
    name + '.cpp',
    helpers,
    dependencies: [rowdiff_dep, shard_dep],
    link_with: test_support,
    include_directories: '..',
    link_args: '-fsanitize=fuzzer',
  )
  seeds = meson.current_source_dir() / 'seeds' / name
  test('seeds of ' + name, fuzzer, args: ['-runs=0', '-close_fd_mask=1', seeds + '/'], suite: 'fuzz')
endforeach
