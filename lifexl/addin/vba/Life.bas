Attribute VB_Name = "Life"
' Hands each press to Python as a file in the queue folder. queue.py is the other side.
' The folder, the interpreter and the keys are in LifeBuilt, which is written when the add-in is built.
Option Explicit

Private Const ANSWER_SECONDS As Double = 0.4
Private Const START_SECONDS As Double = 20

Private mPresses As Long
Private mLaunching As Boolean
Private mLaunchedAt As Double
Private mSheets As Collection, mOpenings As Collection

Public Sub LifeRibbon(ByVal control As Object)
    On Error Resume Next
    LifeBindKeys ' They were released if Excel began to quit, and the user cancelled.
    LifePress control.Tag
End Sub

' An action is a command's name, and perhaps a colon and a choice from its menu.
Public Sub LifePress(ByVal action As String)
    Dim verb As String, choice As String, colon As Long, pressFile As String

    On Error Resume Next
    Application.EnableCancelKey = xlDisabled ' Or Esc would stop the macro with a box. Excel resets it afterwards.
    On Error GoTo Failed
    colon = InStr(action & ":", ":")
    verb = Left$(action, colon - 1)
    choice = Mid$(action, colon + 1)
    If ActiveWorkbook Is Nothing Then
        If verb <> "new" And verb <> "help" Then
            LifeTell "Open a workbook first, or choose New board. In Protected View, choose Enable Editing."
            Exit Sub
        End If
        Workbooks.Add ' Python can reach Excel only through a workbook's window.
    End If
    If IsTakenByWorkbook(verb) Then Exit Sub
    If IsThere(LifeFolder() & "forbidden") Then ' Python cannot say this itself.
        Kill LifeFolder() & "forbidden"
        LifeTell "macOS has not allowed Life to control Excel. Turn on Microsoft Excel under " & _
                 "System Settings > Privacy & Security > Automation, and try again."
        Exit Sub
    End If
    If LifePrompt(verb) <> "" Then
        choice = InputBox(LifePrompt(verb), "Life", "100")
        If choice = "" Then Exit Sub
    End If

    pressFile = Post(verb, choice)
    If IsStarting() Then Exit Sub
    If IsThere(LifeFolder() & "listening") Then
        If IsClaimed(pressFile) Then Exit Sub
    End If
    Launch
    Exit Sub

Failed:
    mLaunching = False
    LifeTell "Life could not reach Python (" & Err.Description & "). In a terminal, run: lifexl addin check"
End Sub

Public Function LifeAsk(ByVal question As String) As Boolean
    LifeAsk = (MsgBox(question, vbYesNo + vbQuestion + vbDefaultButton2, "Life") = vbYes)
End Function

Public Sub LifeTell(ByVal message As String)
    MsgBox message, vbInformation, "Life"
End Sub

Public Sub LifeGiveBackStatusBar()
    On Error GoTo Failed
    If Left$(CStr(Application.StatusBar), 6) = "Life: " Then Application.StatusBar = False
Failed:
End Sub

' xlwings' procedures do nothing unless this is True, so a cell or a shape cannot call them.
Public Function LifeIsLaunching() As Boolean
    LifeIsLaunching = mLaunching
End Function

' Takes the place of xlwings' own, which looks in the active workbook and in its folder first.
Public Function GetConfig(ByVal configKey As String, Optional ByVal fallback As String = "") As Variant
    If Left$(configKey, 11) = "INTERPRETER" Then
        GetConfig = LifeInterpreter()
    Else
        GetConfig = fallback
    End If
End Function

' The macro is named with this file, so that a workbook's macro of the same name is never run.
Public Function LifeMacro(ByVal macroName As String) As String
    LifeMacro = "'" & Replace(Application.ThisWorkbook.Name, "'", "''") & "'!" & macroName
End Function

' A workbook that has lifexl's own macros is offered each press first, so that there is only one animation.
' Run fails unless the user has allowed that workbook's macros, and the press then goes to Python as usual.
Private Function IsTakenByWorkbook(ByVal verb As String) As Boolean
    On Error GoTo NotTaken
    If ActiveWorkbook.Names("LifeMacros").RefersTo <> "=""lifexl""" Then Exit Function
    IsTakenByWorkbook = Application.Run("'" & Replace(ActiveWorkbook.Name, "'", "''") & "'!LifeTakesPress", verb)
NotTaken:
End Function

Private Function Post(ByVal verb As String, ByVal choice As String) As String
    Dim stem As String, handle As Integer, fields As Variant, i As Long

    fields = Array(verb, choice, WindowNumber(), Application.ThisWorkbook.Name, ActiveWorkbook.Name, _
                   ActiveWorkbook.FullName, ActiveWorkbook.ActiveSheet.Name, SelectedCells(), Opening())
    mPresses = mPresses + 1
    stem = LifeQueue() & CStr(CLng(Date)) & Right$("00000" & CStr(Hour(Now) * 3600& + Minute(Now) * 60& + Second(Now)), 5)
    stem = stem & "-" & Right$("000000000" & CStr(mPresses), 9) & "-" & WindowNumber()

    On Error Resume Next ' They are there already, unless the user has tidied them away.
    MkDir Left$(LifeFolder(), Len(LifeFolder()) - 1)
    MkDir Left$(LifeQueue(), Len(LifeQueue()) - 1)
    On Error GoTo 0

    handle = FreeFile
    Open stem & ".tmp" For Output As #handle
    For i = LBound(fields) To UBound(fields)
        Print #handle, Hexed(CStr(fields(i)))
    Next i
    Close #handle
    On Error Resume Next ' A worker may take the file so soon that the rename seems to have failed.
    Name stem & ".tmp" As stem & ".press"
    On Error GoTo 0
    If IsThere(stem & ".tmp") Then Name stem & ".tmp" As stem & ".press"
    Post = stem & ".press"
End Function

Private Function Hexed(ByVal plain As String) As String
    Dim i As Long, digits As String

    For i = 1 To Len(plain)
        digits = digits & Right$("000" & Hex$(AscW(Mid$(plain, i, 1))), 4)
    Next i
    Hexed = digits
End Function

Private Function WindowNumber() As String
    WindowNumber = "0"
    #If Mac Then
        ' Mac is 1 there, not True, so "Not Mac" would hold on both systems.
    #Else
        On Error Resume Next
        WindowNumber = CStr(Application.Hwnd)
    #End If
End Function

' Area by area, since one address for all of them is cut off at 255 characters.
Private Function SelectedCells() As String
    Dim i As Long, addresses As String

    On Error GoTo NoCells
    For i = 1 To Selection.Areas.Count
        addresses = addresses & " " & Selection.Areas(i).Address
    Next i
NoCells:
    SelectedCells = addresses
End Function

' Text that is the same for each press on the active sheet until its workbook is closed, whatever either is called.
' By it Python tells a workbook that was opened again from one that was edited.
Private Function Opening() As String
    Dim i As Long, token As String, current As Object

    On Error GoTo Unknown
    Set current = ActiveWorkbook.ActiveSheet
    If Not (current Is ActiveWorkbook.ActiveSheet) Then Exit Function ' Outside Excel, no two objects may be the same.
    If mSheets Is Nothing Then
        Set mSheets = New Collection
        Set mOpenings = New Collection
    End If
    For i = mSheets.Count To 1 Step -1
        If mSheets(i) Is current Then
            token = mOpenings(i)
        ElseIf IsClosed(mSheets(i)) Then
            mSheets.Remove i
            mOpenings.Remove i
        End If
    Next i
    If token = "" Then
        token = CStr(CLng(Date)) & "-" & CStr(CLng(Timer * 100)) & "-" & CStr(mPresses)
        mSheets.Add current
        mOpenings.Add token
    End If
    Opening = token
Unknown:
End Function

Private Function IsClosed(ByVal known As Object) As Boolean
    IsClosed = True
    On Error GoTo Closed
    IsClosed = (known.Name = "")
Closed:
End Function

Private Function IsThere(ByVal filePath As String) As Boolean
    On Error GoTo Missing
    IsThere = (Len(Dir(filePath)) > 0)
Missing:
End Function

' A worker deletes a press within milliseconds. Some timers tick only once a second, hence two ticks.
Private Function IsClaimed(ByVal pressFile As String) As Boolean
    Dim began As Double, last As Double, ticks As Long

    began = Timer
    last = began
    Do While IsThere(pressFile)
        If Timer <> last Then
            last = Timer
            ticks = ticks + 1
        End If
        If ticks >= 2 And Abs(last - began) > ANSWER_SECONDS Then Exit Function
    Loop
    IsClaimed = True
End Function

' On a Mac, RunPython returns at once. Presses made before Python answers need no second Python.
Private Function IsStarting() As Boolean
    If mLaunchedAt = 0 Or Not IsThere(LifeFolder() & "starting") Then Exit Function
    If Abs(CDbl(Now) - mLaunchedAt) * 86400 < START_SECONDS Then
        IsStarting = True
    Else
        mLaunchedAt = 0
        Err.Raise 1000, "Life", "it did not start"
    End If
End Function

Private Sub Launch()
    Dim handle As Integer

    handle = FreeFile
    Open LifeFolder() & "starting" For Output As #handle
    Close #handle
    mLaunchedAt = CDbl(Now)
    mLaunching = True
    RunPython LifePython()
    mLaunching = False
    #If Mac Then
        ' RunPython has returned at once.
    #Else
        mLaunchedAt = 0 ' Here RunPython has waited for Python to end.
    #End If
End Sub
