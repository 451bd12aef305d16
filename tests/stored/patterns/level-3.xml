<?xml version='1.0' encoding='UTF-8'?>
<bulletml xmlns="http://www.asahi-net.or.jp/~cs8k-cyu/bulletml" type="vertical">
  <action label="top">
    <wait>28</wait>
    <fire>
      <direction type="absolute">124.204180</direction>
      <speed type="absolute">13.836523</speed>
      <bullet>
        <action>
          <changeSpeed>
            <speed type="absolute">0</speed>
            <term>1</term>
          </changeSpeed>
          <changeDirection>
            <direction type="absolute">180.0</direction>
            <term>1</term>
          </changeDirection>
          <wait>1</wait>
          <actionRef label="fan0"/>
          <vanish/>
        </action>
      </bullet>
    </fire>
    <wait>0</wait>
    <fire>
      <direction type="absolute">10.619183</direction>
      <speed type="absolute">26.046073</speed>
      <bullet>
        <action>
          <changeSpeed>
            <speed type="absolute">0</speed>
            <term>1</term>
          </changeSpeed>
          <changeDirection>
            <direction type="absolute">180.0</direction>
            <term>1</term>
          </changeDirection>
          <wait>1</wait>
          <actionRef label="sentry1"/>
          <vanish/>
        </action>
      </bullet>
    </fire>
    <wait>100</wait>
    <fire>
      <direction type="absolute">76.649620</direction>
      <speed type="absolute">40.189623</speed>
      <bullet>
        <action>
          <changeSpeed>
            <speed type="absolute">0</speed>
            <term>1</term>
          </changeSpeed>
          <changeDirection>
            <direction type="absolute">180.0</direction>
            <term>1</term>
          </changeDirection>
          <wait>1</wait>
          <actionRef label="spray2"/>
          <vanish/>
        </action>
      </bullet>
    </fire>
    <wait>140</wait>
    <fire>
      <direction type="absolute">54.189866</direction>
      <speed type="absolute">43.753120</speed>
      <bullet>
        <action>
          <changeSpeed>
            <speed type="absolute">0</speed>
            <term>1</term>
          </changeSpeed>
          <changeDirection>
            <direction type="absolute">180.0</direction>
            <term>1</term>
          </changeDirection>
          <wait>1</wait>
          <actionRef label="sentry3"/>
          <vanish/>
        </action>
      </bullet>
    </fire>
    <wait>0</wait>
    <fire>
      <direction type="absolute">134.928243</direction>
      <speed type="absolute">36.523895</speed>
      <bullet>
        <action>
          <changeSpeed>
            <speed type="absolute">0</speed>
            <term>1</term>
          </changeSpeed>
          <changeDirection>
            <direction type="absolute">180.0</direction>
            <term>1</term>
          </changeDirection>
          <wait>1</wait>
          <actionRef label="split4"/>
          <vanish/>
        </action>
      </bullet>
    </fire>
    <wait>31</wait>
  </action>
  <action label="fan0">
    <repeat>
      <times>208/(25+0)</times>
      <action>
        <fire>
          <direction type="aim">-8.6*(10-1)/2</direction>
          <speed type="absolute">1.134</speed>
          <bullet/>
        </fire>
        <repeat>
          <times>10-1</times>
          <action>
            <fire>
              <direction type="sequence">8.6</direction>
              <speed type="sequence">0</speed>
              <bullet/>
            </fire>
          </action>
        </repeat>
        <wait>25</wait>
      </action>
    </repeat>
  </action>
  <action label="sentry1">
    <repeat>
      <times>4</times>
      <action>
        <fire>
          <direction type="aim">0</direction>
          <speed type="absolute">1.628</speed>
          <bullet/>
        </fire>
        <wait>60</wait>
      </action>
    </repeat>
  </action>
  <action label="spray2">
    <repeat>
      <times>208/(39+0)</times>
      <action>
        <repeat>
          <times>18</times>
          <action>
            <fire>
              <direction type="aim">($rand*2-1)*26.992</direction>
              <speed type="absolute">1.543*(0.5+$rand)</speed>
              <bullet/>
            </fire>
          </action>
        </repeat>
        <wait>39</wait>
      </action>
    </repeat>
  </action>
  <action label="sentry3">
    <repeat>
      <times>4</times>
      <action>
        <fire>
          <direction type="aim">0</direction>
          <speed type="absolute">1.755</speed>
          <bullet/>
        </fire>
        <wait>60</wait>
      </action>
    </repeat>
  </action>
  <action label="split4">
    <repeat>
      <times>208/(11+0)</times>
      <action>
        <fire>
          <direction type="sequence">360/2+10.567</direction>
          <speed type="absolute">0.762</speed>
          <bullet>
            <action>
              <wait>41</wait>
              <fire>
                <direction type="aim">-15.23</direction>
                <speed type="absolute">1.243</speed>
                <bullet/>
              </fire>
              <repeat>
                <times>2</times>
                <action>
                  <fire>
                    <direction type="sequence">15.23</direction>
                    <speed type="absolute">1.243</speed>
                    <bullet/>
                  </fire>
                </action>
              </repeat>
              <vanish/>
            </action>
          </bullet>
        </fire>
        <repeat>
          <times>2-1</times>
          <action>
            <fire>
              <direction type="sequence">360/2</direction>
              <speed type="sequence">0</speed>
              <bullet>
                <action>
                  <wait>41</wait>
                  <fire>
                    <direction type="aim">-15.23</direction>
                    <speed type="absolute">1.243</speed>
                    <bullet/>
                  </fire>
                  <repeat>
                    <times>2</times>
                    <action>
                      <fire>
                        <direction type="sequence">15.23</direction>
                        <speed type="absolute">1.243</speed>
                        <bullet/>
                      </fire>
                    </action>
                  </repeat>
                  <vanish/>
                </action>
              </bullet>
            </fire>
          </action>
        </repeat>
        <wait>11</wait>
      </action>
    </repeat>
  </action>
</bulletml>
