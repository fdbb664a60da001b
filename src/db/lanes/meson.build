built_lanes = configuration_data()
foreach lane, library : {'libpq': 'libpq', 'mariadb': 'libmariadb', 'sqlite': 'sqlite3'}
  client = dependency(library, required: get_option(lane + '_lane'), include_type: 'system')
  built_lanes.set10('ROWDIFF_@0@_LANE'.format(lane.to_upper()), client.found())
  if client.found()
    libraries += client
    sources += files(lane + '_lane.cpp')
  endif
endforeach
configure_file(output: 'built.h', configuration: built_lanes)
