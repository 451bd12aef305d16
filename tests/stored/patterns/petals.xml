<?xml version="1.0" encoding="UTF-8"?>
<bulletml type="vertical">
  <action label="top">
    <repeat>
      <times>12</times>
      <action>
        <fire>
          <direction type="aim">$rand * 40 - 20</direction>
          <bulletRef label="petal"><param>1</param></bulletRef>
        </fire>
        <repeat>
          <times>4 + $rank * 6</times>
          <action>
            <fire>
              <direction type="sequence">37</direction>
              <bulletRef label="petal"><param>-1</param></bulletRef>
            </fire>
          </action>
        </repeat>
        <wait>18</wait>
      </action>
    </repeat>
  </action>
  <bullet label="petal">
    <speed>0.8</speed>
    <action>
      <changeDirection><direction type="relative">25 * $1</direction><term>40</term></changeDirection>
      <changeSpeed><speed>1.7</speed><term>60</term></changeSpeed>
    </action>
  </bullet>
</bulletml>
